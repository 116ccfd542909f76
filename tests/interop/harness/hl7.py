"""HL7's validator, as one long-running process that judges many resources."""

import base64
import hashlib
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.jsonio import dumps, loads
from tests.interop.harness import installed
from tests.interop.harness.process import Lines, running

HL7_VARIABLE = "FHIR_PROPOSALS_HL7"

Source = Path | bytes | dict[str, Any]


@dataclass(frozen=True)
class Message:
    """One finding. `id` names the kind of message, and `invariant` the key of a broken one."""

    severity: str
    id: str
    invariant: str
    location: str
    text: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.severity} [{self.invariant or self.id}] {self.location}: {self.text}"


@dataclass(frozen=True)
class Judgement:
    """All that the validator said of one resource, and how long it took inside the JVM."""

    messages: tuple[Message, ...]
    seconds: float

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.severity in ("fatal", "error")]

    @property
    def warnings(self) -> list[Message]:
        return [message for message in self.messages if message.severity == "warning"]

    @property
    def valid(self) -> bool:
        return not self.errors


@dataclass(frozen=True)
class Hl7Validator:
    """A connection to the engine. `igs` are loaded for the requests that name them only."""

    lines: Lines

    def validate(
        self,
        source: Source,
        profiles: Sequence[str] = (),
        igs: Sequence[Path] = (),
        example_urls: bool = False,
    ) -> Judgement:
        """Judge a JSON or XML resource against its base type, `profiles` and `meta.profile`."""
        reply = self.lines.ask(**validation_request(source, profiles, igs, example_urls))
        return Judgement(tuple(Message(**found) for found in reply["messages"]), reply["seconds"])

    def snapshot(self, structure: Source, igs: Sequence[Path] = ()) -> Any:
        """A StructureDefinition with its snapshot made anew from the differential."""
        return loads(self.lines.ask(**_request("snapshot", structure, igs))["resource"])


def validation_request(
    source: Source, profiles: Sequence[str], igs: Sequence[Path], example_urls: bool = False
) -> dict[str, Any]:
    """The line that asks the engine for a verdict."""
    options = {"profiles": list(profiles), "exampleUrls": example_urls}
    return _request("validate", source, igs) | options


def _request(action: str, source: Source, igs: Sequence[Path]) -> dict[str, Any]:
    content = _content(source)
    is_xml = content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    return {
        "action": action,
        "content": base64.b64encode(content).decode(),
        "format": "XML" if is_xml else "JSON",
        "igs": [str(ig.resolve()) for ig in igs],
        "igsDigest": _digest(igs),
    }


def _content(source: Source) -> bytes:
    if isinstance(source, Path):
        return source.read_bytes()
    return source if isinstance(source, bytes) else dumps(source, indent=1).encode()


def _digest(igs: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for ig in igs:
        for file in sorted(ig.rglob("*.*")) if ig.is_dir() else [ig]:
            digest.update(file.read_bytes())
    return digest.hexdigest()


def hl7_command(jvm_options: tuple[str, ...] = installed.FRUGAL_JVM) -> list[str]:
    """The command that starts the engine on standard input and output."""
    return installed.java("validator", "Judge", jvm_options)


@contextmanager
def hl7_validator() -> Iterator[Hl7Validator]:
    """The engine that the environment names, or else a new one."""
    if address := os.environ.get(HL7_VARIABLE):
        host, port = address.rsplit(":", 1)
        with socket.create_connection((host, int(port))) as peer, peer.makefile("rwb") as stream:
            yield Hl7Validator(Lines(stream, stream))
    else:
        with running(hl7_command()) as lines:
            yield Hl7Validator(lines)
