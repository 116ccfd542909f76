"""The one lifecycle suite. Each server's test class inherits the parts that apply to it."""

from contextlib import suppress
from datetime import timedelta

import pytest

from fhir_proposals import validate
from fhir_proposals.fhir.jsonio import Number, dumps
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.digest import digest
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.review import (
    Blocked,
    NotAllowed,
    Reviewer,
    StaleView,
    UnsafeServer,
    WrongState,
    approve,
    assign,
    open_review,
    prepare,
    queue,
    reconcile,
    reject,
    rejections,
    revise,
    stats,
    submit,
    sweep,
    withdraw,
)
from fhir_proposals.review.decision.preconditions import check_approval
from fhir_proposals.review.records.projection import FULFILL
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task_store import read_task, save_task
from tests.review.ward import dose_of, link, rebuilt


def rejected(ward, task, reason="incorrect-content", **options):
    return reject(ward.host, ward.look(task), Reviewer(ward.doctor), reason=reason, **options)


def swept(ward, **options):
    return [item.action for item in sweep(ward.host, patients=[ward.patient], **options)]


def codes(events):
    return sorted(event["subtype"][0]["code"] for event in events)


class Reviewing:
    """All that writes nothing to the chart, and so works on any server."""

    def test_submitting_stores_the_proposal_exactly_and_runs_nothing(self, ward):
        before, builder = ward.chart(), ward.builder()
        earlier = f"{ward.reading}/_history/{ward.read(ward.reading)['meta']['versionId']}"
        builder.create({**ward.observation(Number("1.50")), "derivedFrom": [link(earlier)]})
        submitted = submit(ward.trusting_host(), builder.build())
        stored = ward.look(submitted.task).proposal
        assert digest(stored) == submitted.digest
        assert '"value":1.50' in dumps(stored)
        assert earlier in dumps(stored["entry"])
        assert ward.chart() == before

    def test_the_task_is_projected_from_the_stored_proposal(self, ward):
        task = ward.submit(owner=ward.nurse)
        resource, said = ward.read(task), read_metadata(ward.look(task).proposal, bundled())
        assert (resource["status"], ward.state(task)) == ("requested", "pending-review")
        assert resource["description"] == said.summary
        assert "20 mg" in said.summary
        assert resource["reasonCode"]["text"] == said.reason
        assert [resource[key]["reference"] for key in ("for", "requester", "owner")] == [
            ward.patient,
            ward.agent,
            ward.nurse,
        ]
        assert [label["code"] for label in resource["meta"]["security"]] == ["HTEST"]

    def test_the_queue_finds_a_bare_task_and_a_first_update_makes_it_a_hosted_one(self, ward):
        submitted = submit(ward.host, ward.titration())
        hosted = ward.read(submitted.task)
        bare = {
            key: hosted[key]
            for key in ("status", "intent", "description", "focus", "for", "restriction")
        }
        withdraw(ward.host, submitted.task)
        task = ward.add("Task", code={"coding": [FULFILL]}, note=[{"text": "Theirs."}], **bare)
        assert [item.task for item in queue(ward.host, patient=ward.patient)] == [task]
        assign(ward.host, task, ward.nurse)
        assert validate(ward.read(task), ["ChangeProposalHostedTask"]).valid
        assert ward.read(task)["note"] == [{"text": "Theirs."}]

    def test_submitting_twice_makes_one_task(self, ward):
        proposal = ward.titration()
        first, second = submit(ward.host, proposal), submit(ward.host, proposal)
        assert (first.created, second.created, second.task) == (True, False, first.task)
        assert len(queue(ward.host, patient=ward.patient)) == 1

    def test_the_queue_shows_at_once_what_was_just_written(self, ward):
        assert queue(ward.host, patient=ward.patient) == []
        task = ward.submit()
        assert [item.task for item in queue(ward.host, patient=ward.patient)] == [task]
        assert queue(ward.host, owner=ward.nurse) == []
        assign(ward.host, task, ward.nurse)
        assert [item.task for item in queue(ward.host, owner=ward.nurse)] == [task]
        withdraw(ward.host, task)
        assert queue(ward.host, patient=ward.patient) == []

    def test_a_rejected_proposal_is_revised_under_the_same_ids(self, ward):
        before, first = ward.chart(), submit(ward.host, ward.titration(40))
        rejected(ward, first.task, comment="Too big a step.")
        assert ward.read(first.task)["statusReason"]["coding"][0]["code"] == "incorrect-content"
        second = revise(ward.host, first.task, ward.titration(20))
        assert (second.task, second.proposal) == (first.task, first.proposal)
        assert ward.state(first.task) == "content-revised"
        assert "20 mg" in ward.read(first.task)["description"]
        for reviewer in (None, ward.doctor):
            version, lines = open_review(ward.host, first.task, reviewer=reviewer).history.revision
            assert version == first.version
            assert any("40" in line and "20" in line for line in lines)
        assert ward.chart() == before

    def test_a_revision_that_the_server_would_alter_is_still_kept_exactly(self, ward):
        task = ward.submit()
        revised = revise(ward.trusting_host(), task, ward.titration(Number("2.50")))
        assert ward.look(task).digest == revised.digest
        assert "2.50" in dumps(ward.look(task).proposal["entry"])

    def test_a_successor_supersedes_what_it_replaces(self, ward):
        old = submit(ward.host, ward.titration(40))
        new = submit(ward.host, ward.titration(20, replaces=old.proposal))
        assert (ward.state(old.task), new.superseded) == ("superseded", (old.task,))
        assert ward.read(new.task)["basedOn"] == [link(old.task)]
        with pytest.raises(WrongState, match="is superseded"):
            ward.approve(old.task)

    def test_a_withdrawn_proposal_cannot_be_approved_from_an_open_screen(self, ward):
        task = ward.submit()
        before, review = ward.chart(), ward.look(task)
        withdraw(ward.host, task, "Drafted in error.")
        with pytest.raises(WrongState, match="is withdrawn"):
            approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
        assert ward.chart() == before

    def test_an_expired_proposal_is_refused_before_and_after_a_sweep(self, ward):
        task = ward.submit(expires=ward.clock() + timedelta(hours=1))
        assert swept(ward) == ["unchanged"]
        ward.later = timedelta(hours=2)
        with pytest.raises(WrongState, match="expired on"):
            ward.approve(task)
        assert (swept(ward), ward.state(task)) == (["expired"], "expired")
        assert swept(ward) == []

    def test_a_sweep_flags_a_new_allergy_until_the_author_has_looked(self, ward):
        proposal = ward.titration()
        task = ward.submit(proposal)
        ward.add_note()
        assert swept(ward) == ["unchanged"]
        allergy = ward.add_allergy()
        assert (swept(ward), swept(ward)) == (["flagged"], ["unchanged"])
        (item,) = queue(ward.host, author=ward.agent, flagged=True)
        assert f"Ramipril ({allergy}) is new" in item.flags[0]
        assert "Ramipril" in ward.look(task).text()
        revise(ward.host, task, proposal)
        assert queue(ward.host, author=ward.agent, flagged=True) == []
        assert swept(ward) == ["unchanged"]

    def test_a_sweep_returns_an_abandoned_execution_and_runs_nothing(self, ward):
        before, task = ward.chart(), ward.submit()
        save_task(
            ward.host,
            read_task(ward.host, task).moved(ProposalState.APPROVED, ProposalState.EXECUTING),
        )
        assert swept(ward) == ["unchanged"]
        ward.later = timedelta(minutes=11)
        assert (swept(ward), ward.state(task)) == (["returned"], "pending-review")
        assert ward.chart() == before

    def test_the_author_cannot_approve(self, ward):
        before, task = ward.chart(), ward.submit(author=ward.doctor)
        with pytest.raises(NotAllowed, match="wrote this proposal"):
            ward.approve(task)
        assert ward.chart() == before

    def test_an_author_whom_the_server_does_not_know_is_named_and_still_cannot_approve(self, ward):
        stranger = f"Practitioner/unknown-{ward.patient.partition('/')[2]}"
        task = ward.submit(ward.creates(), author=stranger)
        revise(ward.host, task, ward.creates(30))
        assert [item.task for item in queue(ward.host, author=stranger)] == [task]
        with pytest.raises(NotAllowed, match="wrote this proposal"):
            ward.approve(task, stranger)

    def test_an_approval_of_an_earlier_version_is_stale(self, ward):
        before, task = ward.chart(), ward.submit()
        seen = ward.look(task)
        revise(ward.host, task, ward.titration(80))
        for review in (seen, ward.look(task)):
            with pytest.raises(StaleView):
                approve(ward.host, review, Reviewer(ward.doctor), view=seen.view)
        assert ward.chart() == before

    def test_real_drift_cannot_be_approved(self, ward):
        task = ward.submit()
        ward.change_unit()
        before = ward.chart()
        with pytest.raises(Blocked):
            ward.approve(task)
        assert (swept(ward), ward.chart()) == (["flagged"], before)

    def test_rejections_are_counted_and_exported_with_the_version_rejected(self, ward):
        first = submit(ward.host, ward.titration(40))
        rejected(ward, first.task, "safety-concern")
        revise(ward.host, first.task, ward.titration(20))
        tally = stats(ward.host).reviewers[ward.doctor]
        assert (tally.approved, tally.rejected, tally.approval_rate) == (0, 1, 0)
        (row,) = [row for row in rejections(ward.host) if row["task"] == first.task]
        assert (row["reason"], digest(row["proposal"])) == ("safety-concern", first.digest)


class Applying:
    """For a server that is atomic and honours pins."""

    def test_an_approved_proposal_of_several_entries_is_applied_with_its_records(self, ward):
        task = ward.submit()
        result = ward.approve(task)
        assert (result.state, result.failure, ward.faults(result)) == ("applied", None, ())
        assert result.message == "Applied."
        (lab,) = ward.found("ServiceRequest")
        assert ward.dose == 20
        assert ward.read(ward.goal)["addresses"] == [link(f"ServiceRequest/{lab['id']}")]
        (provenance,) = ward.provenances("execution", ward.order)
        assert [t["reference"] for t in provenance["target"]] == [
            write.reference for write in result.written
        ]
        assert [a["who"]["reference"] for a in provenance["agent"]] == [ward.agent, ward.doctor]
        marker = read_task(ward.host, task)
        assert marker.outputs("provenance") == [f"Provenance/{provenance['id']}"]
        assert marker.contained("transaction-response")["type"] == "transaction-response"
        assert codes(ward.audit_events(task)) == ward.events(["execute"])

    def test_nothing_makes_an_applied_proposal_run_again(self, ward):
        proposal = ward.creates()
        task = ward.submit(proposal)
        seen, first = ward.look(task), ward.approve(task)
        after = ward.chart()
        for again in (
            lambda: approve(ward.host, seen, Reviewer(ward.nurse), view=seen.view),
            lambda: submit(ward.host, proposal),
            lambda: revise(ward.host, task, proposal),
            lambda: withdraw(ward.host, task),
        ):
            with pytest.raises(WrongState, match="applied"):
                again()
        replayed = reconcile(ward.host, task)
        assert [w.reference for w in replayed.written] == [w.reference for w in first.written]
        assert ward.chart() == after

    def test_nor_does_overwriting_its_task_with_an_earlier_copy(self, ward):
        task = ward.submit(ward.creates(author="Device/unknown"))
        earlier = ward.read(task)
        provenance = ward.approve(task).provenance
        ward.client.update(earlier)
        with pytest.raises(WrongState, match=f"already been applied, as {provenance}"):
            check_approval(ward.host, ward.look(task), Reviewer(ward.nurse))
        assert ward.approve(task, ward.nurse).failure == "moved"
        assert len(ward.found("ServiceRequest")) == 1
        assert f"{provenance} records" in reconcile(ward.host, task).message

    def test_harmless_drift_is_rebased_kept_and_logged(self, ward):
        task = ward.submit()
        ward.add_note()
        review = ward.look(task)
        result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
        assert (result.applied, result.rebased, ward.faults(result)) == (True, (ward.order,), ())
        assert (ward.dose, len(ward.read(ward.order)["note"])) == (20, 1)
        assert codes(ward.audit_events(task)) == ward.events(["execute", "rebase"])

    def test_one_group_can_be_approved_and_the_rest_never_runs(self, ward):
        task = ward.submit()
        assert ward.approve(task, groups=["2"]).state == "partially-applied"
        assert (ward.dose, ward.found("ServiceRequest")) == (10, [])
        assert len(ward.found("Observation")) == 2
        with pytest.raises(WrongState):
            ward.approve(task, groups=["1"])

    def test_an_order_placed_overnight_is_not_placed_again(self, ward):
        task = ward.submit()
        theirs = ward.add(**ward.lab_order())
        assert ward.look(task).plan.entries[1].outcome == "exists"
        assert ward.faults(ward.approve(task)) == ()
        assert len(ward.found("ServiceRequest")) == 1
        assert ward.read(ward.goal)["addresses"] == [link(theirs)]

    def test_a_patch_leaves_an_untouched_decimal_as_it_was(self, ward):
        ward.edit(ward.order, lambda order: dose_of(order).update(value=Number("1.50")))
        kept, builder = str(ward.dose), ward.builder()
        ward.update(builder, ward.order, lambda order: order.update(priority="urgent"))
        assert ward.faults(ward.approve(ward.submit(builder.build()))) == ()
        assert (ward.read(ward.order)["priority"], str(ward.dose)) == ("urgent", kept)

    def test_an_exponent_is_written_only_where_its_precision_survives(self, ward):
        assert ward.faults(ward.approve(ward.submit(ward.creates(Number("1e-05"))))) == ()
        task = ward.submit_unprobed(ward.creates(Number("1.2e6")))
        with suppress(UnsafeServer):
            assert ward.faults(ward.approve(task)) == ()
        values = [item["valueQuantity"]["value"] for item in ward.found("Observation")]
        large = [str(value) for value in values if value == 1_200_000]
        assert large == (["1.2e6"] if ward.state(task) == "applied" else [])

    def test_synchronous_review_skips_the_queue_and_leaves_the_same_records(self, ward):
        review = prepare(ward.host, ward.titration())
        shown = ward.clock()
        ward.later = timedelta(seconds=40)
        result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view, shown_at=shown)
        assert (result.message, ward.faults(result), ward.dose) == ("Applied.", (), 20)
        assert all(
            version["status"] != "requested" for version in ward.client.history(result.reference)
        )
        assert len(ward.client.history(result.decision)) == 1
        marker = read_task(ward.host, result.reference)
        assert (marker.state, marker.digest) == ("applied", review.digest)
        assert marker.outputs("provenance") == [result.provenance]
        assert marker.contained("transaction-response") is not None
        tally = stats(ward.host).reviewers[ward.doctor]
        assert (tally.approved, tally.synchronous) == (1, 1)
        assert 40 <= tally.seconds_looking < 100

    def test_apply_completes_the_records_of_a_commit_that_was_never_followed_up(self, ward):
        task = ward.submit()
        ward.add_note()
        first = ward.approve(task)
        save_task(
            ward.host, read_task(ward.host, task).with_contained("transaction-response", None)
        )
        ward.edit(ward.order, lambda order: dose_of(order).update(value=5))
        result = reconcile(ward.host, task)
        assert (result.applied, ward.faults(result), result.rebased) == (True, (), (ward.order,))
        assert [(w.entry, w.action, w.reference) for w in result.written] == [
            (w.entry, w.action, w.reference) for w in first.written
        ]
        assert read_task(ward.host, task).contained("transaction-response") is not None

    def test_a_canary_that_is_approved_never_executes(self, ward):
        before = ward.chart()
        task = ward.submit(ward.titration(200), canary="Ten times the dose", confirm_synthetic=True)
        assert "anary" not in ward.look(task).text()
        result = ward.approve(task)
        assert (result.failure, result.state, ward.chart()) == ("canary", "withdrawn", before)
        tally = stats(ward.host).reviewers[ward.doctor]
        assert (tally.canaries_missed, tally.approved) == (1, 0)


class Deleting:
    """For a server that also honours the pin on a DELETE."""

    def test_a_delete_is_applied_and_audited(self, ward):
        task = ward.submit(ward.titration(delete=True))
        assert ward.faults(ward.approve(task)) == ()
        assert ward.found("Flag") == []
        assert codes(ward.audit_events(task)) == ward.events(["delete", "execute"])
        assert codes(
            ward.client.search(f"AuditEvent?entity-name:exact={ward.flag}")
        ) == ward.events(["delete"])


class RefusingDeletes:
    """For a server that ignores the pin on a DELETE."""

    def test_a_delete_is_refused_before_any_clinical_write(self, ward):
        before, proposal = ward.chart(), ward.titration(delete=True)
        with pytest.raises(UnsafeServer, match=r"pin on a DELETE.*change of its status"):
            ward.submit(proposal)
        assert queue(ward.host, patient=ward.patient) == []
        task = ward.submit_unprobed(proposal)
        with pytest.raises(UnsafeServer, match=r"pin on a DELETE.*change of its status"):
            ward.approve(task)
        assert (ward.chart(), ward.state(task)) == (before, "pending-review")
        assert ward.approve(task, groups=["1", "2"]).state == "partially-applied"
        assert len(ward.found("Flag")) == 1


class RefusingAll:
    """For a server that is not atomic."""

    def test_an_approval_is_refused_before_any_clinical_write(self, ward):
        with pytest.raises(UnsafeServer, match="all or nothing"):
            ward.submit(ward.creates())
        before, task = ward.chart(), ward.submit_unprobed(ward.titration())
        with pytest.raises(UnsafeServer, match="all or nothing"):
            ward.approve(task, host=rebuilt(ward.host))
        assert (ward.chart(), ward.state(task)) == (before, "pending-review")
        assert ward.provenances("decision", task) == []

    def test_so_is_a_synchronous_one_of_a_single_create(self, ward):
        before, builder = ward.chart(), ward.builder()
        builder.create(ward.observation(1))
        review = prepare(ward.host, builder.build())
        with pytest.raises(UnsafeServer, match="all or nothing"):
            approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
        assert ward.chart() == before
