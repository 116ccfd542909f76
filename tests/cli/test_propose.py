import json

import pytest

from fhir_proposals import dumps
from fhir_proposals.store import Sandbox, running
from tests.proposal.clinic import chart, flag
from tests.proposal.test_conversion import RAISE, RAISED, TARGET, action, bundle, entry, suggestion


@pytest.fixture(scope="module")
def server():
    with running(Sandbox(chart())) as url:
        yield url


def test_a_proposal_is_printed_and_notes_stay_out_of_it(run, server):
    raw = dumps([RAISED, flag()])
    made = run("propose", "-", "--server", server, "--reason", "High", input=raw)
    assert made.stderr == "note: <stdin>, item 2 changes nothing, and is left out.\n"
    back = run("plan", "-", "--server", server, "--format", "cds-hooks", input=made.stdout)
    assert [each["resource"] for each in json.loads(back.stdout)["actions"]] == [RAISED]


@pytest.mark.parametrize(
    "raw",
    [RAISED, RAISE, bundle(entry("PUT", TARGET, RAISED)), suggestion(action("update", RAISED))],
)
def test_submit_sends_what_is_not_yet_a_proposal_to_propose(run, server, raw):
    result = run("submit", "-", "--server", server, input=dumps(raw))
    assert result.exit_code == 1
    assert "fhir-proposals propose" in result.output


def test_a_refusal_prints_nothing_that_could_be_submitted(run, server):
    result = run("propose", "-", "--server", server, input=dumps(RAISE))
    assert (result.exit_code, result.stdout) == (1, "")
    assert run("propose", "-", input=dumps(RAISED)).exit_code == 2
