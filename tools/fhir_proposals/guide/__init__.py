"""The Implementation Guide as data: rules, requirements, lifecycle and conformance resources."""

from pathlib import Path

from fhir_proposals.fhir.definitions import core
from fhir_proposals.guide.compact import bundled
from fhir_proposals.guide.model import Example, Guide, Requirement, Rule, SourceError

__all__ = ["Example", "Guide", "Requirement", "Rule", "SourceError", "bundled", "load"]


def load(
    ig_dir: Path | str | None = None, canonical: str | None = None, feedback: str | None = None
) -> Guide:
    """Read a guide's source and generate its resources in full. Raises `SourceError`.

    `ig_dir` defaults to this project's `ig/`, and the two addresses to those written there.
    """
    # Imported here so that `bundled()` does not pay for YAML and the generators.
    from fhir_proposals.guide.home import root
    from fhir_proposals.guide.loader import read_guide

    return read_guide(
        root() / "ig" if ig_dir is None else Path(ig_dir), core(), canonical, feedback
    )
