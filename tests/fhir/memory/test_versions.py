from datetime import UTC, datetime

import pytest

from fhir_proposals.fhir.jsonio import Number, dumps
from fhir_proposals.fhir.memory import MemoryStore, Request, StoreError
from tests.fhir.memory.samples import add, resource, store_of

PATIENT = resource("Patient/p", active=True)
WRITES = {
    "PUT": resource("Patient/p", active=False),
    "PATCH": [{"op": "replace", "path": "/active", "value": False}],
    "DELETE": None,
}


def makes_a_version(store, *request):
    def versions():
        return store.handle(Request("GET", "_history")).resource["total"]

    before = versions()
    store.handle(Request(*request))
    return versions() > before


def status_of(store, *request, **fields):
    try:
        return store.handle(Request(*request, **fields)).status
    except StoreError as error:
        return error.status


def test_a_create_gets_the_stores_id_version_and_time():
    store = MemoryStore(clock=lambda: datetime(2030, 1, 2, tzinfo=UTC), new_id=lambda *_: "new")
    given = resource("Patient/mine", meta={"versionId": "9", "source": "x"})
    response = store.handle(Request("POST", "Patient", given))
    assert (response.status, response.location) == (201, "Patient/new/_history/1")
    assert store.read("Patient/new")["meta"] == {
        "versionId": "1",
        "lastUpdated": "2030-01-02T00:00:00.000+00:00",
        "source": "x",
    }
    assert store.read("Patient/mine") is None


@pytest.mark.parametrize("method", WRITES)
def test_a_stale_pin_stops_every_kind_of_write(method):
    store = store_of({**PATIENT, "meta": {"versionId": "2"}})
    assert status_of(store, method, "Patient/p", WRITES[method], 'W/"1"') == 412
    assert store.read("Patient/p")["active"] is True
    assert makes_a_version(store, method, "Patient/p", WRITES[method], 'W/"2"')


@pytest.mark.parametrize(("method", "status"), [("PUT", 412), ("PATCH", 404), ("DELETE", 412)])
def test_a_pin_on_what_is_not_there_fails(method, status):
    assert status_of(MemoryStore(), method, "Patient/p", WRITES[method], 'W/"1"') == status


def test_a_malformed_pin_is_not_taken_as_no_pin():
    assert status_of(store_of(PATIENT), "DELETE", "Patient/p", None, "") == 400


def test_an_unchanged_update_makes_no_version_but_a_decimals_precision_is_a_change():
    def observation(digits):
        return resource("Observation/o", valueQuantity={"value": Number(digits)})

    store = store_of(observation("1.5"))
    assert not makes_a_version(store, "PUT", "Observation/o", observation("1.5"))
    assert makes_a_version(store, "PUT", "Observation/o", observation("1.50"))
    assert '"value":1.50' in dumps(store.read("Observation/o"))


def test_a_deleted_resource_is_gone_keeps_its_history_and_can_come_back():
    store = store_of(PATIENT)
    assert makes_a_version(store, "DELETE", "Patient/p")
    assert not makes_a_version(store, "DELETE", "Patient/p")
    assert status_of(store, "GET", "Patient/p") == 410
    assert store.read("Patient/p") is None
    assert store.read("Patient/p/_history/1")["active"] is True
    assert store.handle(Request("PUT", "Patient/p", PATIENT)).location == "Patient/p/_history/3"
    history = store.handle(Request("GET", "Patient/p/_history")).resource
    assert [e["request"]["method"] for e in history["entry"]] == ["PUT", "DELETE", "PUT"]


def test_history_can_be_asked_for_since_a_time():
    years = iter(range(2030, 2040))
    store = MemoryStore(clock=lambda: datetime(next(years), 1, 1, tzinfo=UTC))
    for name in ("Patient/a", "Goal/b", "Patient/c"):
        store.handle(Request("PUT", name, resource(name)))

    def listed(url):
        return [e["fullUrl"] for e in store.handle(Request("GET", url)).resource["entry"]]

    assert listed("_history?_since=2031-01-01T00:00:00Z") == ["Patient/c", "Goal/b"]
    assert listed("Patient/_history") == ["Patient/c", "Patient/a"]


def test_a_fhirpath_patch_is_applied():
    store = store_of(PATIENT)
    store.handle(Request("PATCH", "Patient/p", add("Patient", "gender", valueCode="other")))
    assert store.read("Patient/p")["gender"] == "other"


@pytest.mark.parametrize(
    ("method", "url", "body", "status"),
    [
        ("PATCH", "Patient/p", [{"op": "replace", "path": "/id", "value": "q"}], 400),
        ("PATCH", "Patient/p", [{"op": "test", "path": "/active", "value": False}], 422),
        ("PATCH", "Patient/p", PATIENT, 400),
        ("PUT", "Patient/q", PATIENT, 400),
        ("PUT", "Patient/p", {**PATIENT, "meta": []}, 400),
        ("PUT", "Patient/p/_history/1", PATIENT, 400),
        ("POST", "Goal", PATIENT, 400),
        ("POST", "Patient/p", PATIENT, 400),
        ("POST", "Nothing", resource("Nothing"), 404),
        ("DELETE", "Patient?active=true", None, 400),
        ("DELETE", "Patient", None, 400),
        ("GET", "Patient/p?_elements=id", None, 400),
        ("TRACE", "Patient/p", None, 405),
    ],
)
def test_a_malformed_interaction_is_refused_and_changes_nothing(method, url, body, status):
    store = store_of(PATIENT)
    before = store.resources()
    assert status_of(store, method, url, body) == status
    assert store.resources() == before


def test_a_conditional_create_finds_one_and_refuses_several_or_no_condition():
    store = store_of(PATIENT)
    found = store.handle(Request("POST", "Patient", PATIENT, if_none_exist="active=true"))
    assert (found.status, found.location) == (200, "Patient/p/_history/1")
    assert len(store.history("Patient/p")) == 1
    assert status_of(store, "POST", "Patient", PATIENT, if_none_exist="active=false") == 201
    assert status_of(store, "POST", "Patient", PATIENT, if_none_exist="active=true") == 412
    assert status_of(store, "POST", "Patient", PATIENT, if_none_exist="_count=1") == 400


def test_changing_what_went_in_or_came_out_does_not_change_the_store():
    given = resource("Patient/p", name=[{"text": "kept"}])
    store = MemoryStore()
    response = store.handle(Request("PUT", "Patient/p", given))
    for copy in (given, response.resource, store.read("Patient/p"), store.search("Patient")[0]):
        copy["name"][0]["text"] = "changed"
    assert store.read("Patient/p")["name"] == [{"text": "kept"}]
