import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.fhirpath import compile_path
from fhir_proposals.fhir.memory import Request, StoreError, paging, search_index
from fhir_proposals.fhir.memory.messages import UnsupportedSearch
from fhir_proposals.fhir.memory.query import supported_parameters
from fhir_proposals.fhir.memory.spans import PREFIXES
from tests.fhir.memory.samples import ids, resource, store_of


def observation(name, code, subject, **more):
    coded = {"coding": [{"system": "http://loinc.org", "code": code}]}
    return resource(f"Observation/{name}", code=coded, subject={"reference": subject}, **more)


@pytest.fixture(scope="module")
def store():
    return store_of(
        resource(
            "Patient/ann",
            meta={"tag": [{"system": "t", "code": "x"}], "lastUpdated": "2030-01-01T00:00:00Z"},
            active=True,
            name=[{"family": "Müller", "given": ["Ann"]}],
            identifier=[{"system": "urn:mrn", "value": "1,2|3"}],
            birthDate="1970-05",
        ),
        resource(
            "Patient/bob",
            meta={"profile": ["http://p.test/a"], "lastUpdated": "2031-01-01T00:00:00Z"},
            name=[{"family": "Mullins"}],
            identifier=[{"value": "7"}],
            generalPractitioner=[{"identifier": {"system": "npi", "value": "9"}}],
        ),
        resource("Patient/malformed", name="text", identifier=[3], birthDate={"a": 1}),
        observation(
            "late",
            "1",
            "Patient/ann",
            status="final",
            effectiveDateTime="2030-03-01T23:30:00-05:00",
        ),
        observation("open", "2", "Patient/bob/_history/1", effectivePeriod={"start": "2029"}),
        observation("group", "2", "Group/ann", valueCodeableConcept={"coding": [{"code": "v"}]}),
        observation("away", "3", "http://other.test/Patient/ann"),
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Patient", "ann bob malformed"),
        ("Patient?_id=bob,ann", "ann bob"),
        ("Patient?_tag=t|x", "ann"),
        ("Patient?_profile=http://p.test/a", "bob"),
        ("Patient?_profile=http://p.test", ""),
        ("Patient?_lastUpdated=gt2030-06-01T00:00:00%2B01:00", "bob"),
        ("Patient?_lastUpdated=2030-01-01T01:00:00+01:00", "ann"),
        ("Patient?active=true", "ann"),
        ("Patient?active:not=true", "bob malformed"),
        ("Patient?active:missing=false", "ann"),
        ("Patient?name=mull", "ann bob"),
        ("Patient?name=ull", ""),
        ("Patient?name:contains=ULLE", "ann"),
        ("Patient?family:exact=Muller", ""),
        ("Patient?family:exact=M%C3%BCller", "ann"),
        (r"Patient?identifier=urn:mrn|1\,2\|3", "ann"),
        ("Patient?identifier=urn:mrn|", "ann"),
        ("Patient?identifier=|7", "bob"),
        ("Patient?identifier=urn:mrn|7", ""),
        ("Patient?general-practitioner:identifier=npi|9", "bob"),
        ("Patient?birthdate=1970", "ann"),
        ("Patient?birthdate=1970-05-02", ""),
        ("Patient?birthdate=ge1970-05-02&birthdate=le1970-05-02", "ann"),
        ("Patient?birthdate=sa1970-04&birthdate=eb1970-06&birthdate=ne1971", "ann"),
        ("Patient?_sort=-_lastUpdated", "bob ann malformed"),
        ("Observation?code=2&patient=bob", "open"),
        ("Observation?code=1&code=2", ""),
        ("Observation?code=http://loinc.org|1,http://loinc.org|3", "late away"),
        ("Observation?status=http://hl7.org/fhir/observation-status|final", "late"),
        ("Observation?subject=ann", "late group"),
        ("Observation?patient=ann", "late"),
        ("Observation?subject:Group=ann", "group"),
        ("Observation?subject=Patient%2Fann", "late"),
        ("Observation?subject=http://other.test/Patient/ann", "away"),
        ("Observation?subject=Patient/bob/_history/2", ""),
        ("Observation?value-concept=v", "group"),
        ("Observation?date=2030-03-02", "late"),
        ("Observation?date=gt2040", "open"),
        ("Observation?_sort=-code,-_id", "away open group late"),
    ],
)
def test_a_search_finds_what_r4_says(store, query, expected):
    assert ids(store.search(query)) == expected.split()


@pytest.mark.parametrize(
    "query",
    [
        "Nothing?_id=1",
        "Patient?nmae=x",
        "Patient?name=",
        "Patient?name=%ff",
        "Patient?identifier=a,",
        "Patient?identifier=|",
        "Patient?identifier=a|b|c",
        "Patient?phonetic=x",
        "Patient?name:below=x",
        "Patient?active:missing=maybe",
        "Patient?birthdate=ap1970",
        "Patient?birthdate=1970-02-30",
        "Patient?_count=-1",
        "Patient?_sort=nothing",
        "Patient?_summary=true",
        "Patient?_elements=id",
        "Patient?_include=*",
        "Patient?_include=Patient:name",
        "Patient?_has:Observation:patient:code=1",
        "Observation?subject.name=x",
        "Observation?value-quantity=5",
        "Observation?code:in=http://x.test",
    ],
)
def test_a_search_that_cannot_be_answered_is_refused(store, query):
    with pytest.raises(UnsupportedSearch):
        store.search(query)


@pytest.mark.slow
def test_every_supported_parameter_of_r4_can_be_evaluated():
    for name in core().resource_types:
        for parameter in supported_parameters(name, core()).values():
            path = compile_path(parameter["expression"], lenient=True)
            assert all(node.value is False for node in path.evaluate(resource(name)))


def page(store, url):
    found = store.handle(Request("GET", url)).resource
    following = [link["url"] for link in found["link"] if link["relation"] == "next"]
    entries = [f"{e['resource']['id']}:{e['search']['mode']}" for e in found.get("entry", ())]
    return entries, following


def test_includes_follow_references_both_ways(store):
    assert page(store, "Observation?code=1,3&_include=Observation:subject")[0] == [
        *("late:match", "away:match", "ann:include")
    ]
    assert page(store, "Observation?code=1&_include=Observation:subject:Group")[0] == ["late:match"]
    assert page(store, "Patient?_id=bob&_revinclude=Observation:patient")[0] == [
        *("bob:match", "open:include")
    ]


def test_a_count_gives_the_total_and_no_entries(store):
    found = store.handle(Request("GET", "Patient?_summary=count")).resource
    assert (found["total"], "entry" in found, len(found["link"])) == (3, False, 1)


def test_a_write_between_two_pages_neither_hides_nor_repeats_a_match():
    store = store_of(*(resource(f"Patient/{name}") for name in "abc"))
    first, (following,) = page(store, "Patient?_count=2")
    store.handle(Request("DELETE", "Patient/a"))
    assert (first, page(store, following)) == (["a:match", "b:match"], (["c:match"], []))


def test_only_so_many_results_stay_open_and_none_opens_under_another_type(store, monkeypatch):
    monkeypatch.setattr(paging, "MAX_OPEN_RESULTS", 1)
    (old,), (new,) = (page(store, "Patient?_count=1")[1] for _ in range(2))
    for url in (old, new.replace("Patient", "Goal")):
        with pytest.raises(StoreError, match="expired"):
            page(store, url)


def test_a_search_after_a_write_looks_again_only_at_what_was_written(monkeypatch):
    store = store_of(*(resource(f"Patient/{n}", identifier=[{"value": str(n)}]) for n in range(50)))
    store.search("Patient?identifier=0")
    looked_at, terms_of = [], search_index.terms_of
    monkeypatch.setattr(
        search_index, "terms_of", lambda r, *a: looked_at.append(r) or terms_of(r, *a)
    )
    store.handle(Request("PUT", "Patient/7", resource("Patient/7", identifier=[{"value": "0"}])))
    assert ids(store.search("Patient?identifier=0")) == ["0", "7"]
    assert ids(looked_at) == ["7"]


def test_a_search_for_one_date_looks_only_at_the_records_of_that_date(monkeypatch):
    store = store_of(
        *(resource(f"Appointment/a{n}", start=f"{2000 + n}-01-01T10:00:00Z") for n in range(50))
    )
    compared, within = [], PREFIXES["eq"]
    monkeypatch.setitem(PREFIXES, "eq", lambda *pair: compared.append(pair) or within(*pair))
    assert ids(store.search("Appointment?date=2007")) == ["a7"]
    assert len(compared) == 1
    store.load([resource("Appointment/late", start="2007-12-31T23:59:59Z")])
    assert ids(store.search("Appointment?date=2007,2001-01")) == ["a1", "a7", "late"]
