"""Where the installed tools are, and the commands that start them."""

import os
import shutil
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]

# Short runs on few cores: an optimising compiler and parallel collectors only get in the way.
FRUGAL_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms512m", "-Xmx3g")


class ToolError(Exception):
    """An outside tool is missing, did not start, or could not answer."""


def _installed(relative: str) -> Path:
    tools = Path(os.environ.get("FHIR_PROPOSALS_TOOLS") or REPOSITORY / ".cache/interop")
    path = tools.resolve() / relative
    if not path.exists():
        raise ToolError(f"{path} is missing. Run tests/interop/install.")
    return path


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise ToolError(f"{name} is not on PATH.")


def official_examples() -> Path:
    """The `package` folder of hl7.fhir.r4.examples."""
    return _installed("hl7.fhir.r4.examples/package")


def current_terminology() -> Path:
    """The package in which HL7 has kept its code systems since R4."""
    return _installed("hl7.terminology.r4-7.0.1.tgz")


def sarif_schema() -> Path:
    """The JSON Schema of SARIF 2.1.0."""
    return _installed("sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json")


def node_modules() -> Path:
    """The folder of installed npm packages."""
    return _installed("node/node_modules")


def helios() -> Path:
    """Helios's server."""
    return _installed("helios/bin/hfs")


def home() -> Path:
    """A home folder whose FHIR package cache lets SUSHI and HL7's validator work offline."""
    return _installed("home")


def java(tool: str, main_class: str, options: tuple[str, ...] = FRUGAL_JVM) -> list[str]:
    """The command that runs one of our Java harnesses."""
    classpath = f"{_installed(f'{tool}/classes')}{os.pathsep}{_installed(f'{tool}/lib')}/*"
    return [_program("java"), *options, f"-Duser.home={home()}", "-cp", classpath, main_class]


def node(script: str) -> list[str]:
    """The command that runs a script of the npm folder."""
    # Medplum needs a WebSocket class merely to load, and Node 20 has it behind a flag.
    return [_program("node"), "--experimental-websocket", str(_installed(f"node/{script}"))]
