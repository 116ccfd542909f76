"""SUSHI, the FSH compiler, run offline on a scratch copy of a project."""

import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from fhir_proposals.fhir.jsonio import loads
from tests.interop.harness import installed
from tests.interop.harness.installed import ToolError

# SUSHI downloads the latest of these unless the project pins them. `install` makes empty ones.
AUTOMATIC_DEPENDENCIES = ("hl7.terminology.r4", "hl7.fhir.uv.extensions.r4", "hl7.fhir.uv.tools.r4")


@dataclass(frozen=True)
class Compiled:
    """What SUSHI made, keyed by `Type/id`, and what it said."""

    resources: dict[str, Any]
    errors: int
    warnings: int
    log: str
    seconds: float


def run_sushi(project: Path, scratch: Path) -> Compiled:
    """Compile the project's `input` folder in `scratch`."""
    shutil.copytree(project / "input", scratch / "input", dirs_exist_ok=True)
    if (project / "ig.ini").exists():
        shutil.copy(project / "ig.ini", scratch)
    config = yaml.safe_load((project / "sushi-config.yaml").read_bytes())
    config.setdefault("dependencies", {}).update(dict.fromkeys(AUTOMATIC_DEPENDENCIES, "0.0.0"))
    (scratch / "sushi-config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    # SUSHI always looks for a newer version of itself, so it gets an empty network namespace.
    command = ["unshare", "--map-root-user", "--net"]
    command += [*installed.node("node_modules/fsh-sushi/dist/app.js"), "build", str(scratch)]
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(installed.home()),
        "npm_config_offline": "true",
    }
    start = time.perf_counter()
    done = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    seconds = time.perf_counter() - start

    counts = re.search(r"(\d+) Errors? +(\d+) Warnings?", done.stdout)
    if not counts:
        raise ToolError(f"SUSHI did not finish.\n{done.stdout}")
    made = [loads(file.read_bytes()) for file in scratch.glob("fsh-generated/resources/*.json")]
    resources = {f"{resource['resourceType']}/{resource['id']}": resource for resource in made}
    return Compiled(resources, int(counts[1]), int(counts[2]), done.stdout, seconds)
