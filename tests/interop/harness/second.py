"""The second Review host, which is in ../second_host."""

import os
import tarfile
from pathlib import Path

from tests.interop.harness import installed

SERVER = installed.REPOSITORY / "tests/interop/second_host/server.js"


def second_host_command(package: Path, folder: Path) -> list[str]:
    """Unpack the guide in `folder`, and give the command that starts the host but for --server."""
    with tarfile.open(package) as archive:
        archive.extractall(folder, filter="data")
    core = installed.home() / ".fhir/packages/hl7.fhir.r4.core#4.0.1"
    return [
        "env",
        f"NODE_PATH={installed.node_modules()}",
        f"FHIR_PACKAGES={folder / 'package'}{os.pathsep}{core / 'package'}",
        "node",
        "--harmony-json-parse-with-source",
        str(SERVER),
        "--decisions-protected",
    ]
