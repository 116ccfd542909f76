"""Find places in JSON text, and say what is wrong with text that is not JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.limits import MAX_DEPTH, MAX_NUMBER

Pointer = tuple[str | int, ...]
_Steps = dict[str | int, "_Steps"]

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\],]|[^\s{}\[\],:"]+')
_MEMBER = re.compile(r'\s*[{,]\s*("[^"\\]*+(?:\\.[^"\\]*+)*+")\s*+:\s*+').match
_ITEM = re.compile(r"\s*[\[,]\s*+()(?!\])").match
_NEXT_CHILD = {"{": _MEMBER, "[": _ITEM}
_read_value = json.JSONDecoder(parse_int=str).scan_once  # type: ignore[attr-defined]
_SURROGATE = re.compile("[\ud800-\udfff]")

# What people most often leave in JSON, by the text at which the parser stops.
_SLIPS = (
    (("//", "/*"), "JSON has no comments. Remove this one."),
    (("'", "\u201c", "\u201d", "\u2018"), 'JSON strings take straight double quotes (").'),
    (("```",), "Remove the Markdown fence around the JSON."),
    (("\u00a0",), "This is a no-break space. Replace it with an ordinary space."),
    (("True", "False", "None"), "JSON writes true and false in lower case, and FHIR has no null."),
)


def _walk(text: str) -> Iterator[tuple[list[str | int], int, str]]:
    """Yield each value's pointer, its offset (that of its key, for a member) and first token."""
    pointer: list[str | int] = []
    key_offset = None
    wants_key = False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("}", "]"):
            del pointer[-1:]
            wants_key = False
        elif token == ",":
            if pointer and isinstance(pointer[-1], int):
                pointer[-1] += 1
            else:
                wants_key = True
        elif wants_key:
            pointer[-1] = json.loads(token) if "\\" in token else token[1:-1]
            key_offset, wants_key = match.start(), False
        else:
            yield pointer, match.start() if key_offset is None else key_offset, token
            key_offset = None
            if token in ("{", "["):
                wants_key = token == "{"
                pointer.append("" if wants_key else 0)


def locate(text: str, pointers: Iterable[Pointer]) -> dict[Pointer, tuple[int, int]]:
    """The line and column of each pointer, and of its ancestors, that valid JSON holds."""
    wanted: _Steps = {}
    for pointer in pointers:
        below = wanted
        for step in pointer:
            below = below.setdefault(step, {})
    offsets: dict[Pointer, int] = {(): len(text) - len(text.lstrip())}
    _find(text, offsets[()], (), wanted, offsets)
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    found = {}
    line, line_end, counted = 1, -1, 0
    for pointer, offset in offsets.items():
        if (last := text.rfind("\n", counted, offset)) >= 0:
            line, line_end = line + text.count("\n", counted, offset), last
        found[pointer], counted = (line, offset - line_end), offset
    return found


def _find(text: str, at: int, pointer: Pointer, wanted: _Steps, found: dict[Pointer, int]) -> None:
    """Add the offsets of what is wanted inside the value at `at`. A member's is that of its key."""
    next_child = _NEXT_CHILD.get(text[at : at + 1])
    index = 0
    while wanted and next_child and (child := next_child(text, at)):
        key, at = child[1], child.end()
        step = index if not key else json.loads(key) if "\\" in key else key[1:-1]
        if step in wanted:
            found[*pointer, step] = child.start(1)
            if below := wanted.pop(step):
                _find(text, at, (*pointer, step), below, found)
            if not wanted:
                return
        at, index = _read_value(text, at)[1], index + 1


def explain(text: str, error: Exception, read_number: Callable[[str], object]) -> ParseError:
    """Say what is wrong with text that the parser refused, and where."""
    if isinstance(error, json.JSONDecodeError):
        message, hint = _syntax_fault(text, error)
        return ParseError("json-syntax", message, error.lineno, error.colno, hint)
    seen: set[Pointer] = set()
    # Deep text was never parsed, so it may not be JSON at all.
    with suppress(ValueError, IndexError):
        for steps, offset, token in _walk(text):
            pointer = tuple(steps)
            fault = _value_fault(pointer, token, pointer in seen, read_number)
            if fault:
                rule, message, hint = fault
                line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
                return ParseError(rule, message, line, column, hint)
            seen.add(pointer)
    return ParseError("json-syntax", f"This is not valid JSON: {error}.")


def _value_fault(
    pointer: Pointer, token: str, repeated: bool, read_number: Callable[[str], object]
) -> tuple[str, str, str] | None:
    if repeated:
        return (
            "json-duplicate-key",
            f"The key {json.dumps(pointer[-1])} appears twice in one object.",
            "Keep one. Parsers differ in which they would use.",
        )
    if token in ("{", "["):
        if len(pointer) >= MAX_DEPTH:
            return "too-deep", f"The content nests deeper than the limit of {MAX_DEPTH}.", ""
    elif token in ("NaN", "Infinity", "-Infinity"):
        return "json-syntax", f"{token} is not a JSON number.", "Leave the element out."
    elif token[0] in "-0123456789":
        try:
            read_number(token)
        except ValueError:
            return "too-large", f"A number has more than the limit of {MAX_NUMBER} digits.", ""
    elif token[0] == '"' and _SURROGATE.search(json.loads(token)):
        return (
            "encoding",
            "A string holds half of a surrogate pair, which is not a character.",
            "The text was probably cut in the middle of an emoji.",
        )
    return None


def _syntax_fault(text: str, error: json.JSONDecodeError) -> tuple[str, str]:
    rest = text[error.pos :].lstrip(" \t\r\n")
    if not text.strip():
        return "The content is empty.", "A resource is a JSON object with a resourceType."
    if not rest or error.msg.startswith("Unterminated"):
        return "The JSON ends before it is complete.", "The content may have been cut short."
    message = f"This is not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}."
    for starts, hint in _SLIPS:
        if rest.startswith(starts):
            return message, hint
    if "trailing comma" in error.msg or (
        rest[0] in "}]" and text[: error.pos].rstrip().endswith(",")
    ):
        return message, "Remove the comma before the closing bracket."
    if error.msg.startswith("Invalid control"):
        return message, r"Inside a string, write a line break as \n and a tab as \t."
    if error.msg == "Extra data" and rest[0] == "{":
        return message, "For one resource on each line, name the file *.ndjson."
    return message, ""
