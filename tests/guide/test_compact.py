import subprocess
import sys

import pytest

from fhir_proposals.guide import bundled
from fhir_proposals.guide.compact import COMPACT_FILE, compact_text


def test_the_compact_guide_is_not_stale(full):
    fresh = COMPACT_FILE.read_text(encoding="utf-8") == compact_text(full)
    assert fresh, "Run: python -m fhir_proposals.guide"


@pytest.mark.parametrize(
    "part",
    ["profiles", "rules", "requirements", "actors", "lifecycle", "pages", "stories", "examples"],
)
def test_the_compact_guide_reads_back_as_it_was_loaded(full, part):
    assert getattr(bundled(), part) == getattr(full, part)


def test_the_compact_guide_keeps_every_invariant(full):
    def invariants(guide):
        return [
            (element["id"], constraint["key"], constraint["expression"])
            for resource in guide.resources
            for element in resource.get("snapshot", {}).get("element", ())
            for constraint in element.get("constraint", ())
        ]

    assert invariants(bundled()) == invariants(full) != []


def test_the_compact_guide_needs_no_yaml_and_no_snapshot_generator():
    script = (
        "import sys; from fhir_proposals.guide import bundled; guide = bundled();"
        "assert guide.definitions.structure(guide.url('ChangeProposalBundle'));"
        "print([name for name in sys.modules if name.endswith(('yaml', 'snapshot', 'loader'))"
        " and name.startswith(('yaml', 'fhir_proposals'))])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")
