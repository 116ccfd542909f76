import pytest

from fhir_proposals.guide import bundled

GUIDE = bundled()
LIFECYCLE = GUIDE.lifecycle


def test_names_become_urls_under_the_canonical():
    assert GUIDE.url("entry-group") == f"{GUIDE.canonical}/StructureDefinition/entry-group"
    assert GUIDE.link("cp-pin") == f"{GUIDE.canonical}/conformance.html#cp-pin"
    system = f"{GUIDE.canonical}/CodeSystem/risk-tier"
    assert GUIDE.concept("risk-tier", "low") == {
        "coding": [{"system": system, "code": "low", "display": "Low"}]
    }


def test_a_name_that_the_guide_lacks_is_an_error():
    for call in (GUIDE.url, GUIDE.system, lambda code: GUIDE.coding("risk-tier", code)):
        with pytest.raises(KeyError):
            call("nothing")


def test_each_state_has_the_status_that_work_queues_expect():
    by_status = {}
    for state in LIFECYCLE.states.values():
        by_status.setdefault(state.status, set()).add(state.code)
    assert by_status == {
        "draft": {"draft"},
        "requested": {"pending-review", "content-revised"},
        "accepted": {"approved"},
        "in-progress": {"executing"},
        "completed": {"applied", "partially-applied"},
        "rejected": {"rejected"},
        "cancelled": {"expired", "superseded", "withdrawn"},
        "failed": {"failed"},
    }


def test_the_chart_is_written_only_by_way_of_approval():
    def sources(target):
        return {step.source for step in LIFECYCLE.transitions if step.target == target}

    assert sources("applied") == sources("partially-applied") == {"executing"}
    assert sources("executing") == {"approved"}
    assert LIFECYCLE.permits("failed", "pending-review")
    assert not LIFECYCLE.permits("failed", "executing")


def test_nothing_leaves_a_completed_or_cancelled_state():
    for state in LIFECYCLE.states.values():
        assert state.final == (state.status in ("completed", "cancelled"))


@pytest.mark.parametrize(
    ("status", "codes", "state"),
    [
        ("requested", None, "pending-review"),
        ("cancelled", ["expired"], "expired"),
        ("completed", None, None),
        ("requested", ["withdrawn"], None),
        ("requested", [], None),
        ("cancelled", ["expired", "withdrawn"], None),
    ],
)
def test_a_task_has_a_state_only_if_it_is_unambiguous(status, codes, state):
    task = {"status": status}
    if codes is not None:
        task["businessStatus"] = {"coding": [GUIDE.coding("proposal-state", c) for c in codes]}
    assert LIFECYCLE.state_of(task) == state


def test_a_requirement_is_as_strong_as_its_strongest_verb():
    verbs = {name: GUIDE.requirements[name].verb for name in ("group-2", "store-5", "store-1")}
    assert verbs == {"group-2": "SHALL", "store-5": "SHOULD", "store-1": "SHALL NOT"}


def test_the_guarded_elements_of_a_type_are_the_general_ones_and_its_own():
    assert {"status", "medication"} <= GUIDE.guarded.names("MedicationRequest")
    assert "gender" in GUIDE.guarded.names("RelatedPerson") - GUIDE.guarded.names("Goal")


@pytest.mark.parametrize(
    ("resource_type", "element", "before", "after", "vouches"),
    [
        ("MedicationRequest", "status", "on-hold", "active", True),
        ("MedicationRequest", "status", "active", "active", False),
        ("MedicationRequest", "status", "active", "stopped", False),
        ("AllergyIntolerance", "clinicalStatus", {"text": "a"}, {"text": "b"}, True),
        ("Condition", "clinicalStatus", {"text": "a"}, {"text": "b"}, False),
    ],
)
def test_some_changes_vouch_for_the_whole_record(resource_type, element, before, after, vouches):
    versions = ({"resourceType": resource_type, element: value} for value in (before, after))
    assert GUIDE.guarded.vouches(*versions) is vouches
