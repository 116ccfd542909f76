import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.memory import MemoryStore, StoreError, json_patch_binary
from tests.fhir.memory.samples import UUID, add, bundle, entry, ids, resource, store_of

ONE, TWO = UUID + "1", UUID + "2"
CLINIC = entry("POST", "Organization", resource("Organization", name="Clinic"), ONE)
LINK = {"reference": ONE}


def reference_of(response):
    return response.location.partition("/_history")[0]


def test_entries_run_as_delete_post_put_get_and_answer_in_their_own_order():
    store = store_of(resource("Patient/old", active=True))
    responses = store.transaction(
        bundle(
            entry("GET", "Patient?active=true"),
            entry("PUT", "Patient/put", resource("Patient/put", active=True)),
            entry("POST", "Patient", resource("Patient", active=True), ifNoneExist="active=true"),
            entry("DELETE", "Patient/old"),
        )
    )
    assert [response.status for response in responses] == [200, 201, 201, 204]
    assert responses[0].resource["total"] == 2


def test_entries_may_refer_to_one_another_in_a_circle():
    first, second = MemoryStore().transaction(
        bundle(
            entry("POST", "Organization", resource("Organization", partOf={"reference": TWO}), ONE),
            entry("POST", "Organization", resource("Organization", partOf=LINK), TWO),
        )
    )
    assert first.resource["partOf"]["reference"] == reference_of(second)
    assert second.resource["partOf"]["reference"] == reference_of(first)


@pytest.mark.parametrize(
    "patch",
    [
        add("Patient", "managingOrganization", valueReference=LINK),
        json_patch_binary([{"op": "add", "path": "/managingOrganization", "value": LINK}]),
    ],
)
def test_a_placeholder_inside_either_kind_of_patch_is_rewritten(patch):
    store = store_of(resource("Patient/p"))
    _, clinic = store.transaction(bundle(entry("PATCH", "Patient/p", patch), CLINIC))
    assert store.read("Patient/p")["managingOrganization"] == {"reference": reference_of(clinic)}


def test_links_are_rewritten_wherever_r4_says_and_strings_are_not():
    patient = resource(
        "Patient",
        text={"div": f'<div><a href="{ONE}">{ONE}</a></div>'},
        contained=[resource("Location/l", managingOrganization=LINK)],
        identifier=[{"value": ONE}],
        photo=[{"url": ONE}],
        _birthDate={"extension": [{"url": "x", "valueReference": LINK}]},
    )
    store = MemoryStore(new_id=lambda kind, _: kind.lower())
    _, stored = store.transaction(bundle(CLINIC, entry("POST", "Patient", patient)))
    new = "Organization/organization"
    assert stored.resource["text"]["div"] == f'<div><a href="{new}">{ONE}</a></div>'
    assert stored.resource["contained"][0]["managingOrganization"] == {"reference": new}
    assert stored.resource["identifier"] == [{"value": ONE}]
    assert stored.resource["photo"] == [{"url": new}]
    assert stored.resource["_birthDate"]["extension"][0]["valueReference"] == {"reference": new}


def test_a_bundle_that_is_stored_by_a_transaction_is_neither_run_nor_rewritten():
    inner = bundle(CLINIC, entry("POST", "Patient", resource("Patient", managingOrganization=LINK)))
    store = MemoryStore()
    (stored,) = store.transaction(bundle(entry("POST", "Bundle", inner, ONE)))
    assert stored.resource["entry"] == inner["entry"]
    assert len(store.resources()) == 1


def test_a_reference_to_a_conditional_create_that_matched_names_the_match():
    store = store_of(resource("Organization/known", name="Clinic"))
    clinic = {**CLINIC, "request": {**CLINIC["request"], "ifNoneExist": "name=Clinic"}}
    patient = entry("POST", "Patient", resource("Patient", managingOrganization=LINK))
    found, created = store.transaction(bundle(clinic, patient))
    assert (found.status, found.location) == (200, "Organization/known/_history/1")
    assert created.resource["managingOrganization"] == {"reference": "Organization/known"}


def test_conditional_and_restful_references_are_resolved():
    store = store_of(resource("Practitioner/dr", active=True))
    patient = resource(
        "Patient",
        generalPractitioner=[{"reference": "Practitioner?active=true"}],
        managingOrganization={"reference": "Organization/1"},
    )
    clinic, stored = store.transaction(
        bundle(
            {**CLINIC, "fullUrl": "http://old.test/fhir/Organization/1"},
            entry("POST", "Patient", patient, "http://old.test/fhir/Patient/1"),
        )
    )
    assert stored.resource["generalPractitioner"] == [{"reference": "Practitioner/dr"}]
    assert stored.resource["managingOrganization"] == {"reference": reference_of(clinic)}


def test_a_placeholder_that_was_stored_earlier_does_not_stop_a_patch():
    store = store_of(resource("Patient/p", managingOrganization={"reference": TWO}))
    patch = entry("PATCH", "Patient/p", add("Patient", "active", valueBoolean=True))
    assert store.transaction(bundle(patch))[0].location == "Patient/p/_history/2"


def referring(reference):
    return resource("Patient", managingOrganization={"reference": reference})


@pytest.mark.parametrize(
    ("failing", "status", "words"),
    [
        (entry("PUT", "Patient/p", resource("Patient/p"), ifMatch='W/"7"'), 412, "version 7"),
        (entry("PUT", "Goal/g", resource("Goal/g")), 400, "appears twice"),
        (entry("POST", "Patient", resource("Patient"), ONE), 400, "appears twice"),
        (entry("POST", "Organization", CLINIC["resource"], ifNoneExist="name=Cl"), 400, "twice"),
        (entry("POST", "Patient", referring(TWO)), 400, "names no POST"),
        (entry("POST", "Patient", referring("Organization?name=x")), 412, "matches nothing"),
        (entry("GET", "Patient/absent"), 404, "does not exist"),
        ({"resource": resource("Patient")}, 400, "request.method"),
        (entry("DELETE", "Patient/p", ifMatch=1), 400, "must be a string"),
        ("text", 400, "request.method"),
    ],
)
def test_a_failing_entry_is_named_and_undoes_the_others(failing, status, words):
    store = store_of(resource("Patient/p"), resource("Goal/g"))
    before, heard = store.resources(), []
    store.watch(heard.append)
    with pytest.raises(StoreError, match=words) as caught:
        store.transaction(bundle(CLINIC, entry("DELETE", "Goal/g"), failing))
    assert (caught.value.status, caught.value.entry) == (status, 2)
    assert caught.value.outcome()["issue"][0]["expression"] == ["Bundle.entry[2]"]
    assert (store.resources(), store.search("Organization?name=Clinic"), heard) == (before, [], [])


def test_a_batch_keeps_the_entries_that_work():
    store = MemoryStore()
    responses = store.batch(bundle(entry("GET", "Patient/absent"), CLINIC, None, kind="batch"))
    assert [response.status for response in responses] == [404, 201, 400]
    assert len(store.resources()) == 1


def test_too_many_entries_are_refused():
    with pytest.raises(StoreError, match="limit of 10,000"):
        MemoryStore().transaction(bundle(*[CLINIC] * (MAX_ENTRIES + 1)))


WRITE = st.tuples(st.sampled_from("abcd"), st.sampled_from([None, "male", "female"]))


@given(st.lists(st.tuples(st.lists(WRITE, max_size=4), st.booleans()), max_size=12))
def test_searches_agree_with_a_plain_dict_through_commits_and_rollbacks(transactions):
    store, model = MemoryStore(), {}
    for writes, sabotaged in transactions:
        entries = [
            entry("PUT", f"Patient/{name}", resource(f"Patient/{name}", gender=gender))
            if gender
            else entry("DELETE", f"Patient/{name}")
            for name, gender in writes
        ]
        # The search makes the index see the writes before they are rolled back.
        entries.append(entry("GET", "Patient?gender=male"))
        if sabotaged or len(dict(writes)) < len(writes):
            with pytest.raises(StoreError):
                store.transaction(bundle(*entries, entry("GET", "Goal/absent")))
        else:
            store.transaction(bundle(*entries))
            model.update(writes)
        for gender in ("male", "female"):
            expected = sorted(name for name in model if model[name] == gender)
            assert sorted(ids(store.search(f"Patient?gender={gender}"))) == expected
