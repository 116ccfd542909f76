"""YAML that remembers where each value was written, so that a mistake can be pointed at."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NoReturn

import yaml

from fhir_proposals.fhir.documents import display_name, read_bytes
from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import decode
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.guide.model import SourceError

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_NESTING = 50
_TERM = re.compile(r"\$\{([^}]*)\}")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]{0,63}")
_CAUSES = (
    (r"^ *\t", "Indent with spaces, not tabs."),
    (r"(^ *-?|:)\xa0", "Replace the no-break space here with a plain one."),
    (r"^\ufeff?```", "Remove the Markdown fence."),
)


@dataclass(frozen=True)
class Source:
    """A value in a YAML file. Every scalar is text: `no`, `1.10` and `2026-01-01` stay as typed."""

    file: Path
    node: yaml.Node
    terms: Mapping[str, str]
    """What each `${name}` in a text stands for."""

    def fail(self, message: str) -> NoReturn:
        """Report a mistake in this value, with its file and line."""
        raise SourceError(f"{self.file}:{self.node.start_mark.line + 1}: {message}")

    def text(self) -> str:
        """A text that is not empty, with its terms filled in."""
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value.strip():
            self.fail("Expected a text here.")
        written: str = self.node.value.strip()
        return _TERM.sub(lambda term: self.terms[self.known(term[1], self.terms, "term")], written)

    def id(self) -> str:
        """A text that FHIR accepts as an id, and that is safe as a file name."""
        if not _ID.fullmatch(self.text()):
            self.fail(f"'{self.text()}' is not an id: use up to 64 letters, digits, '-' and '.'.")
        return self.text()

    def boolean(self) -> bool:
        """`true` or `false`."""
        return self.choice(("true", "false"), "value") == "true"

    def choice(self, allowed: Collection[str], what: str) -> str:
        """A text that is one of those allowed."""
        return self.known(self.text(), allowed, what)

    def known(self, name: str, allowed: Collection[str], what: str) -> str:
        """Return a name found in this value, if it is one of those allowed."""
        if name not in allowed:
            close = did_you_mean(name, allowed, "'{}'".format)
            listed = f" Use one of: {', '.join(allowed)}." if 0 < len(allowed) <= 20 else ""
            advice = f" {close}" if close else listed
            self.fail(f"Unknown {what} '{name}'.{advice}")
        return name

    def items(self) -> list["Source"]:
        """The members of a list that is not empty."""
        if not isinstance(self.node, yaml.SequenceNode) or not self.node.value:
            self.fail("Expected a list here.")
        return [replace(self, node=node) for node in self.node.value]

    def pairs(self) -> list[tuple["Source", "Source"]]:
        """The keys and values of a mapping, in which no key appears twice."""
        if not isinstance(self.node, yaml.MappingNode):
            self.fail("Expected 'key: value' pairs here.")
        pairs = [(replace(self, node=k), replace(self, node=v)) for k, v in self.node.value]
        seen = set()
        for key, _ in pairs:
            if key.text() in seen:
                key.fail(f"The key '{key.text()}' appears twice.")
            seen.add(key.text())
        return pairs

    def fields(self, required: str, optional: str = "") -> dict[str, "Source"]:
        """A mapping with the keys named, separated by spaces, and no others."""
        allowed = f"{required} {optional}".split()
        found = {key.choice(allowed, "key"): value for key, value in self.pairs()}
        for name in required.split():
            if name not in found:
                self.fail(f"The key '{name}' is missing.")
        return found


def read_source(file: Path, terms: Mapping[str, str]) -> Source:
    """Read and parse one YAML file."""
    try:
        return parse_source(file.read_bytes(), file, terms)
    except OSError as error:
        raise SourceError(f"{file}: {error.strerror}.") from None


def parse_source(data: bytes | str, file: Path, terms: Mapping[str, str]) -> Source:
    """Parse YAML. `file` is only for messages."""
    if (node := _composed(data, file)) is None:
        raise SourceError(f"{file}:1: The file is empty.")
    return Source(file, node, terms)


def read_settings(path: str | PathLike[str]) -> yaml.Node | None:
    """The nodes of a user's file of settings, or None if it is empty. Raises `CannotRun`."""
    name = display_name(path)
    try:
        # YAML takes no tab for an indent, though JSON and people do.
        return _composed(decode(read_bytes(path)).expandtabs(2), Path(name))
    except ParseError as error:
        raise CannotRun(f"{name}: {error}") from None
    except SourceError as error:
        raise CannotRun(str(error)) from None


def _composed(data: bytes | str, file: Path) -> yaml.Node | None:
    content = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    try:
        _refuse_deep_nesting(content, file)
        node: yaml.Node | None = yaml.compose(content, _LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = _likely_cause(content, line)
        raise SourceError(f"{file}:{line}: This is not YAML: {error.problem}.{advice}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise SourceError(f"{file}:{line}: {error.reason}. Save the file as UTF-8 text.") from None
    return node


def _likely_cause(content: bytes, line: int) -> str:
    """The parser names none of these, and may notice one only on the line after it."""
    near = b"\n".join(content.split(b"\n")[max(line - 2, 0) : line]).decode(errors="replace")
    return next((f" {advice}" for sign, advice in _CAUSES if re.search(sign, near, re.M)), "")


def _refuse_deep_nesting(content: bytes, file: Path) -> None:
    """Composing recurses, in C, and would crash the process. Parsing into events does not."""
    depth = 0
    for event in yaml.parse(content, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_NESTING:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise SourceError(f"{file}:{line}: This is nested more than {_MAX_NESTING} deep.")
