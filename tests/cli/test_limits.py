"""Input past a limit is refused by the real command, under a cap on its memory and CPU time."""

import resource
import subprocess
import sys
from pathlib import Path

import pytest

from fhir_proposals import dumps, read_resource
from fhir_proposals.fhir.limits import MAX_BYTES, MAX_ENTRIES, MAX_EXPRESSION
from tests.conftest import EXAMPLES
from tests.fhir.test_snapshot import profile

pytestmark = pytest.mark.slow

PROPOSAL = EXAMPLES / "proposals/copilot-edit.json"
ORDER = EXAMPLES / "chart/MedicationRequest-lisinopril.json"
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def capped(*arguments, stdin=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))

    command = [sys.executable, "-m", "fhir_proposals", *map(str, arguments)]
    done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, preexec_fn=cap)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def with_entries(count):
    proposal = read_resource(PROPOSAL)
    return dumps({**proposal, "entry": proposal["entry"] * count})


def deleting(path):
    parts = [{"name": "type", "valueCode": "delete"}, {"name": "path", "valueString": path}]
    return dumps(
        {"resourceType": "Parameters", "parameter": [{"name": "operation", "part": parts}]}
    )


@pytest.mark.parametrize(
    "command", [["validate"], ["plan", "--chart", EXAMPLES / "chart"]], ids=lambda c: c[0]
)
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda: " " * (MAX_BYTES + 1), "64 MB"),
        (lambda: '{"resourceType":"Bundle","entry":' + "[" * 10**6, "limit of 100"),
        (lambda: f'<!DOCTYPE a [<!ENTITY e0 "a">{LAUGHS}]><a>&e12;</a>', "DOCTYPE"),
        (lambda: with_entries(MAX_ENTRIES + 1), "10,000"),
    ],
    ids=["size", "depth", "entities", "entries"],
)
def test_a_document_past_a_limit_is_refused(tmp_path, command, content, words):
    (tmp_path / "input").write_text(content())
    status, output = capped(*command, tmp_path / "input")
    assert (status, words in output) == (1, True), output[:500]


@pytest.mark.parametrize("options", [[], ["--ndjson"]])
def test_a_stream_that_never_ends_is_refused(options):
    with Path("/dev/zero").open("rb") as endless:
        status, output = capped("validate", "-", *options, stdin=endless)
    assert (status, "64 MB" in output) == (1, True)


@pytest.mark.parametrize(
    "path",
    [
        "MedicationRequest.note" + ".first()" * MAX_EXPRESSION,
        "MedicationRequest.note.where(text" + ".select($this & $this)" * 40 + ".exists())",
        "MedicationRequest.note.where(1.repeat($this + 1).count() = 0)",
    ],
    ids=["long", "doubling", "endless"],
)
def test_a_patch_path_that_explodes_is_refused(tmp_path, path):
    (tmp_path / "patch.json").write_text(deleting(path))
    status, output = capped("patch", ORDER, tmp_path / "patch.json")
    assert (status, "limit" in output) == (1, True), output[:500]


def test_a_profile_s_backtracking_pattern_gives_its_verdict(tmp_path):
    rule = {
        "key": "x-1",
        "severity": "error",
        "human": "Only a",
        "expression": "name.matches('^(a+)+$')",
    }
    (tmp_path / "p.json").write_text(
        dumps(profile("Organization", {"path": "Organization", "constraint": [rule]}))
    )
    (tmp_path / "o.json").write_text(
        dumps({"resourceType": "Organization", "name": "a" * 200 + "!"})
    )
    status, output = capped("validate", "--profile", tmp_path / "p.json", tmp_path / "o.json")
    assert (status, "x-1" in output) == (1, True)
