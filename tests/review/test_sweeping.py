from datetime import timedelta
from types import SimpleNamespace

import httpx
import pytest

from fhir_proposals.review import Host, Reviewer, queue, reject, stats, sweep
from fhir_proposals.review.worklist.subscriptions import RestHook
from fhir_proposals.review.worklist.watching import Debouncer
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox, running
from fhir_proposals.store.scratch import Scratch
from tests.review.ward import Ward
from tests.review.watcher import flags_a_new_allergy, watching


@pytest.mark.parametrize(
    ("event", "detail", "words"),
    [
        (lambda w: w.edit(w.reading, lambda r: r.update(status="amended")), "grounds", "version 2"),
        (lambda w: w.client.delete(w.reading), "grounds", "is not in the chart"),
        (lambda w: w.add(**w.lab_order()), "exists", "in the chart already"),
        (lambda w: w.client.delete(w.flag), "absent", "already gone"),
    ],
)
def test_a_sweep_tells_the_author_what_moved_and_the_log_only_its_kind(ward, event, detail, words):
    ward.submit(ward.titration(delete=True))
    event(ward)
    (swept,) = sweep(ward.host)
    assert (swept.action, swept.detail.split(", ")[0]) == ("flagged", detail)
    assert words in " ".join(queue(ward.host)[0].flags)


def test_a_flag_is_cleared_when_its_cause_goes(ward):
    ward.submit()
    allergy = ward.add_allergy()
    sweep(ward.host)
    ward.client.delete(allergy)
    assert [item.action for item in sweep(ward.host)] == ["cleared"]
    assert queue(ward.host, flagged=True) == []


def test_one_broken_review_does_not_stop_the_sweep_and_still_expires(ward):
    broken, _ = ward.submit(), ward.submit(ward.titration(30))
    ward.client.delete(ward.read(broken)["focus"]["reference"])
    ward.add_allergy()
    assert sorted(item.action for item in sweep(ward.host)) == ["error", "flagged"]
    ward.later = timedelta(days=8)
    assert [item.action for item in sweep(ward.host)] == ["expired"] * 2


def test_a_sweep_deletes_the_probe_records_of_a_killed_process_but_not_a_live_ones(ward):
    Scratch(ward.client).record("left")
    other = ward.add("Basic", code={"text": "Someone else's"})
    sweep(ward.host, grace=timedelta())
    assert len(ward.client.search("Basic")) == 2
    ward.later = timedelta(hours=1)
    sweep(ward.host)
    assert [f"Basic/{r['id']}" for r in ward.client.search("Basic")] == [other]


def test_a_burst_of_changes_is_one_sweep_for_each_patient():
    waiting = Debouncer(quiet=5)
    for now, patient in ((0, "a"), (1, "b"), (3, "a")):
        waiting.touch(patient, now)
    assert [waiting.take(now) for now in (5, 6, 8, 99)] == [[], ["b"], ["a"], []]


def test_a_chart_that_never_goes_quiet_is_still_swept():
    waiting, swept = Debouncer(quiet=5), []
    for now in range(30):
        waiting.touch("a", now)
        swept += [now] * len(waiting.take(now))
    assert swept == [25]


@pytest.mark.slow
def test_a_watcher_is_woken_by_a_subscription():
    with running(Sandbox()) as url, FhirClient(url) as client:
        flags_a_new_allergy(Ward(client), "by Subscriptions")


def test_a_watcher_polls_when_told_to(ward):
    flags_a_new_allergy(ward, "by polling", subscribe=False)


@pytest.mark.slow
def test_a_watcher_outlives_an_outage_and_picks_up_a_later_proposal(ward, tap):
    with watching(ward.host, subscribe=False, interval=0.05, debounce=0.05) as wait_for:
        wait_for(lambda event: "by polling" in str(event))
        tap.down = True
        wait_for(lambda event: "Trying again" in str(event))
        other = Ward(tap.sandbox.client())
        task = other.submit()
        tap.down = False
        other.change_unit()
        assert wait_for(lambda e: getattr(e, "reference", None) == task).action == "flagged"


@pytest.mark.slow
def test_a_subscription_that_never_becomes_active_is_not_relied_on(ward, tap):
    def respond(request):
        if request.method == "POST" and request.url.path.endswith("/Subscription"):
            # StoredProposal and never acted on, as by HAPI when Subscriptions are off.
            off = request.content.replace(b'"requested"', b'"off"')
            headers = {"Content-Type": "application/fhir+json"}
            request = httpx.Request("POST", request.url, content=off, headers=headers)
        return tap.respond(request)

    with running(SimpleNamespace(respond=respond)) as url, FhirClient(url) as client:
        flags_a_new_allergy(ward, "by polling", host=ward.host_with(client=client))


@pytest.mark.slow
def test_only_the_server_can_wake_a_watcher():
    with (
        running(Sandbox()) as url,
        FhirClient(url) as client,
        RestHook(Host(client), enabled=True, endpoint=None, port=0) as hook,
    ):
        assert hook.cover({"Flag"})
        (subscription,) = client.search("Subscription")
        assert httpx.post(subscription["channel"]["endpoint"], trust_env=False).status_code == 403
        assert not hook.woken()


@pytest.mark.slow
def test_stats_count_each_decision_once_and_canaries_apart(ward, tap):
    caught = ward.submit(ward.titration(200), canary="Wrong dose", confirm_synthetic=True)
    refused, approved = ward.submit(ward.titration(40)), ward.submit()
    ward.later = timedelta(hours=2)
    for task in (caught, refused):
        reject(ward.host, ward.look(task), Reviewer(ward.doctor), reason="safety-concern")
    tap.at_commit = [lambda request: httpx.Response(403)]
    ward.approve(approved)
    ward.approve(approved)
    ward.add("Provenance", meta={"tag": [ward.host.guide.coding("proposal-record", "decision")]})
    figures = stats(ward.host)
    tally = figures.reviewers[ward.doctor]
    assert (tally.approved, tally.rejected, tally.approval_rate) == (1, 1, 0.5)
    assert (tally.canaries_caught, tally.canaries_missed, tally.seconds_looking) == (1, 0, None)
    assert 7200 <= tally.seconds_waiting < 7300
    assert (figures.states, figures.reasons) == (
        {"applied": 1, "rejected": 2},
        {"safety-concern": 1},
    )
    assert stats(ward.host, since=ward.clock() + timedelta(minutes=1)).reviewers == {}


def test_a_flag_does_not_copy_the_words_of_a_restricted_record_to_the_task(ward):
    task = ward.submit()
    label = {"system": "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", "code": "R"}
    ward.edit(allergy := ward.add_allergy(), lambda r: r["meta"]["security"].append(label))
    sweep(ward.host)
    assert f"{allergy} is new" in queue(ward.host)[0].flags[0]
    assert "Ramipril" not in str(ward.read(task))
