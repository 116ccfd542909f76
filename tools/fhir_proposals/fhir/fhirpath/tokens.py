"""Split an expression into tokens."""

import re

from fhir_proposals.fhir.fhirpath.errors import FhirPathSyntaxError

Token = tuple[str, str, int]
"""Its kind, its text, and its offset. The kind of a symbol is the symbol itself."""

_TIME = r"\d\d(?::\d\d(?::\d\d(?:\.\d+)?)?)?"
_TOKEN = re.compile(
    rf"""
      (?P<word>[A-Za-z_]\w*)
    | (?P<space>[ \t\r\n]+ | //[^\r\n]* | /\*.*?\*/)
    | (?P<symbol><= | >= | != | !~ | /(?!\*) | [-.()\[\]{{}},+*&|<>=~%])
    | (?P<string>'(?:[^'\\]++|\\.)*+')
    | (?P<number>\d+(?:\.\d+)?)
    | (?P<quoted>`(?:[^`\\]++|\\.)*+`)
    | (?P<special>\$\w+)
    | (?P<moment>@T{_TIME} | @\d{{4}}(?:-\d\d(?:-\d\d)?)?(?:T(?:{_TIME}(?:Z|[+-]\d\d:\d\d)?)?)?)
    | (?P<stray>.)
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPES = {"f": "\f", "n": "\n", "r": "\r", "t": "\t", **{char: char for char in "'\"`\\/"}}
_UNCLOSED = {"'": "string", "`": "name", "/": "comment"}
_QUOTES = '"\u2018\u2019\u201c\u201d'


def tokenize(text: str) -> list[Token]:
    """The tokens of an expression, without spaces and comments. The last is of kind `end`."""
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, written = match.lastgroup or "", match[0]
        if kind == "stray":
            raise _stray(written, match.start())
        if kind != "space":
            tokens.append((written if kind == "symbol" else kind, written, match.start()))
    tokens.append(("end", "", len(text)))
    return tokens


def _stray(char: str, position: int) -> FhirPathSyntaxError:
    if char in _UNCLOSED:
        return FhirPathSyntaxError(f"This {_UNCLOSED[char]} is never closed.", position)
    if char == "@":
        hint = "Write @2030-01-31, @2030-01-31T09:30:00Z or @T09:30."
        return FhirPathSyntaxError("This is not a date or a time.", position, hint)
    hint = "Write a string between plain single quotes." if char in _QUOTES else ""
    shown = f"`{char}`" if " " < char <= "~" else f"The character U+{ord(char):04X}"
    return FhirPathSyntaxError(f"{shown} has no meaning in FHIRPath.", position, hint)


def unquote(token: Token) -> str:
    """The text that a string or a name between backticks stands for."""
    _, written, position = token
    if "\\" not in written:
        return written[1:-1]

    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        if len(code) > 1:
            return chr(int(code[1:], 16))
        if code not in _ESCAPES:
            at = position + 1 + match.start()
            hint = "Write `\\\\` for a backslash."
            raise FhirPathSyntaxError(f"`\\{code}` is not an escape.", at, hint)
        return _ESCAPES[code]

    text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", unescape, written[1:-1], flags=re.DOTALL)
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise FhirPathSyntaxError("This text holds half a surrogate pair.", position) from None


def quote(text: str) -> str:
    """Write text as a FHIRPath string, so that it stays text inside an expression."""
    escaped = text.replace("\\", "\\\\").replace("'", "\\'")
    return "'" + re.sub(r"[\x00-\x1f]", lambda char: f"\\u{ord(char[0]):04x}", escaped) + "'"
