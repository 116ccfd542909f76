import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.memory import MemoryStore, Request, StoreError
from fhir_proposals.fhir.xmlio import to_xml
from tests.fhir.memory.samples import bundle, entry, ids, resource, store_of


def patient(version, **meta):
    return resource("Patient/p", meta={"versionId": version, **meta})


def versions(store):
    return [each["meta"]["versionId"] for each in store.history("Patient/p")]


def test_versions_are_ordered_by_number_and_counting_goes_on_from_the_last():
    store = store_of(patient("10"), patient("9"), patient("10"))
    store.handle(Request("PUT", "Patient/p", resource("Patient/p", active=True)))
    assert versions(store) == ["11", "10", "9"]


def test_versions_that_are_not_numbers_are_ordered_by_time():
    newer = patient("a", lastUpdated="2030-01-01T09:00:00Z")
    older = patient("b", lastUpdated="2030-01-01T10:00:00+05:00")
    assert versions(store_of(newer, older)) == ["a", "b"]
    with pytest.raises(StoreError, match="cannot be put in order"):
        store_of(patient("a"), patient("b"))


def test_a_later_load_cannot_make_an_old_version_current():
    store = store_of(patient("2"))
    with pytest.raises(StoreError, match="newer version"):
        store.load([resource("Goal/g"), patient("1")])
    assert store.resources() == [patient("2")]


def test_a_chart_may_mix_formats_encodings_and_exports(tmp_path):
    (tmp_path / "sub folder").mkdir()
    (tmp_path / "sub folder" / "é.json").write_text(dumps(patient("1")), "utf-16")
    (tmp_path / "p.XML").write_text(to_xml(patient("2")), "utf-8-sig")
    (tmp_path / "goals.ndjson").write_text(f"{dumps(resource('Goal/a'))}\r\n\r\n")
    export = bundle({"resource": resource("Goal/b")}, kind="searchset")
    (tmp_path / "search.json").write_text(dumps(export))
    stored = {**bundle(entry("DELETE", "Goal/a")), "id": "proposal"}
    (tmp_path / "stored.json").write_text(dumps(stored))
    (tmp_path / "notes.txt").write_text("not a resource")
    store = MemoryStore.from_folder(tmp_path)
    assert versions(store) == ["2", "1"]
    assert sorted(ids(store.resources())) == ["a", "b", "p", "proposal"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"resourceType": "Patient",', r"bad\.json:1"),
        (dumps(resource("Patient")), r"bad\.json: A Patient has no id"),
        (dumps(resource("Patient/a b")), "not a FHIR id"),
        (dumps(resource("Pateint/a")), "not an R4 resource type"),
        (dumps(patient(2)), "versionId of Patient/p is not text"),
        (dumps({**patient("1"), "active": True}), "Version 1 of Patient/p is given twice"),
        (dumps(bundle(entry("DELETE", "Patient/p"))), "Only a Bundle of type collection"),
        (dumps(bundle(entry("DELETE", "Patient/p"), kind="history")), "no deletions"),
    ],
)
def test_a_file_that_cannot_be_used_stops_the_load_and_names_the_cause(tmp_path, text, words):
    (tmp_path / "good.json").write_text(dumps(patient("1")))
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(CannotRun, match=words):
        MemoryStore.from_folder(tmp_path)


@pytest.mark.parametrize(("text", "words"), [("", "is empty"), ("\n\n{", r"export\.ndjson:3:")])
def test_an_export_that_failed_or_was_cut_short_is_named(tmp_path, text, words):
    (tmp_path / "export.ndjson").write_text(text)
    with pytest.raises(CannotRun, match=words):
        MemoryStore.from_folder(tmp_path)


def test_a_missing_folder_is_not_an_empty_chart(tmp_path):
    with pytest.raises(CannotRun, match="does not exist"):
        MemoryStore.from_folder(tmp_path / "typo")


def test_a_transaction_loads_with_its_ids_and_its_links(tmp_path):
    goal = resource("Goal", subject={"reference": "urn:uuid:1"})
    loaded = bundle(
        {**entry("POST", "Patient", resource("Patient/p")), "fullUrl": "urn:uuid:1"},
        {**entry("POST", "Goal", goal), "fullUrl": "urn:uuid:2"},
        entry("PUT", "Goal/put", goal),
    )
    (tmp_path / "patient.json").write_text(dumps({**loaded, "id": "load"}))
    for path in (tmp_path, tmp_path / "patient.json"):
        assert ids(MemoryStore.from_folder(path).search("Goal?subject=Patient/p")) == ["2", "put"]


def test_a_proposal_is_never_loaded_as_if_it_had_run(tmp_path):
    about = {"extension": [{"url": "urn:oid:2.999.1", "valueString": "A summary"}]}
    draft = {**bundle(entry("POST", "Goal", resource("Goal/g"))), "meta": about}
    (tmp_path / "draft.json").write_text(dumps(draft))
    with pytest.raises(CannotRun, match="not a proposal"):
        MemoryStore.from_folder(tmp_path)


def test_a_conditional_create_that_several_files_repeat_loads_once(tmp_path):
    for name in "ab":
        create = entry("POST", "Organization", resource("Organization/o", name=name))
        create["request"]["ifNoneExist"] = "identifier=o"
        (tmp_path / f"{name}.json").write_text(dumps(bundle(create, kind="batch")))
    assert [each["name"] for each in MemoryStore.from_folder(tmp_path).resources()] == ["a"]


def test_a_bulk_export_loads_with_its_log_and_its_conditional_references(tmp_path):
    def doctor(id, value):
        return resource(f"Practitioner/{id}", identifier=[{"system": "urn:npi", "value": value}])

    asked = [f"Practitioner?identifier=urn:npi{token}" for token in ("|1", "%7C1", "|2", "|3")]
    files = {
        "log.ndjson": [{"exportId": "e", "eventId": "kickoff"}],
        "manifest.json": [{"transactionTime": "2030-01-01T00:00:00Z", "output": []}],
        "error.ndjson": [{"resourceType": "OperationOutcome", "issue": []}],
        "Patient.ndjson": [
            resource("Patient/p", generalPractitioner=[{"reference": r} for r in asked])
        ],
        "Practitioner.ndjson": [doctor("one", "1"), doctor("two", "2"), doctor("twin", "2")],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(map(dumps, lines)))
    held = MemoryStore.from_folder(tmp_path).read("Patient/p")["generalPractitioner"]
    assert [each["reference"] for each in held] == ["Practitioner/one"] * 2 + asked[2:]
