"""The suite as files, for an implementation in any language to run in its own tests."""

from pathlib import Path
from typing import Any

from fhir_proposals.conformance.cases import KINDS, load_cases
from fhir_proposals.conformance.coverage import coverage
from fhir_proposals.conformance.report import SCHEMA_VERSION
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import Guide

_FIXED_FILES = Path(__file__).with_name("download")


def suite_files(guide: Guide, root: Path | None = None) -> dict[str, bytes]:
    """The download, by path. Raises `Refused` if a requirement has nothing behind it."""
    heading = {"schemaVersion": SCHEMA_VERSION, "spec": f"{guide.package_id}#{guide.version}"}
    requirements = [
        {
            "id": name,
            "level": guide.requirements[name].level,
            "sentence": guide.requirements[name].sentence,
            **ways._asdict(),
        }
        for name, ways in coverage(guide, root).items()
    ]
    files = {file.name: file.read_bytes() for file in sorted(_FIXED_FILES.iterdir())}
    files["requirements.json"] = _encoded({**heading, "requirements": requirements})
    guarded = guide.guarded
    files["guarded.json"] = _encoded(
        {
            **heading,
            "everyType": guarded.every_type,
            "byType": guarded.by_type,
            "selfQualifying": guarded.self_qualifying,
            "vouching": [each._asdict() for each in guarded.vouching],
            "commentary": guarded.commentary,
        }
    )
    cases = load_cases(guide, root)
    for kind, description in KINDS.items():
        own = [case._asdict() for case in cases if case.kind == kind]
        about = {"kind": kind, "description": description}
        files[f"cases/{kind}.json"] = _encoded({**heading, **about, "cases": own})
    return files


def _encoded(value: Any) -> bytes:
    return (dumps(value, indent=2) + "\n").encode()
