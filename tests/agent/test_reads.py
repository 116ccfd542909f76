from base64 import b64encode

import pytest

from fhir_proposals.agent import reads
from fhir_proposals.store.sandbox import Identity, Sandbox
from tests.agent.room import Room

AMARA = {"reference": "Patient/amara"}


@pytest.fixture
def room():
    return Room()


def condition(number, status, **more):
    system = "http://terminology.hl7.org/CodeSystem/condition-clinical"
    return {
        "resourceType": "Condition",
        "id": f"c{number}",
        "subject": AMARA,
        "code": {"text": f"Problem {number}"},
        "onsetDateTime": str(1900 + number),
        **({"clinicalStatus": {"coding": [{"system": system, "code": status}]}} if status else {}),
        **more,
    }


def document(**attachment):
    content = [{"attachment": attachment}]
    return {"resourceType": "DocumentReference", "id": "d", "subject": AMARA, "content": content}


def names(page):
    return [record["reference"].partition("/")[2] for record in page["records"]]


def test_old_active_problems_come_before_recent_resolved_ones_and_the_cut_is_told(room):
    known = room.read("read_chart", patientId="amara")["conditions"]["total"]
    refuted = {"verificationStatus": {"coding": [{"code": "refuted"}]}}
    room.store.load(
        [condition(n, "active") for n in range(60)]
        + [condition(60, ""), condition(61, "", **refuted)]
        + [condition(n, "resolved") for n in range(62, 120)]
    )
    section = room.read("read_chart", patientId="amara")["conditions"]
    assert (section["total"], section["current"], section["cut"]) == (120 + known, 61 + known, True)
    assert names(section)[known:] == [f"c{n}" for n in (*range(60, -1, -1), *range(119, 109, -1))]


def test_the_pages_of_a_list_hold_each_record_once(room):
    room.store.load([condition(n, "resolved") for n in range(120)])
    asked, seen, page = {"patientId": "amara", "type": "Condition", "current": False}, [], {}
    for _ in range(3):
        page = room.read("list_records", **asked, offset=page.get("nextOffset", 0))
        assert (page["total"], page["cut"]) == (120, True)
        seen += names(page)
    assert (seen, "nextOffset" in page) == ([f"c{n}" for n in range(119, -1, -1)], False)
    assert names(room.read("list_records", **asked, words="PROBLEM 119")) == ["c119"]
    between = room.read("list_records", **asked, since="2010-06-01", until="2011-06-01")
    assert (names(between), between["cut"]) == (["c111", "c110"], False)


def test_a_current_document_is_current_and_an_empty_list_of_finished_records_says_why(room):
    room.store.load([document(title="Letter") | {"status": "current"}])
    asked = {"patientId": "amara", "current": True}
    assert "d" in names(room.read("list_records", **asked, type="DocumentReference"))
    page = room.read("list_records", **asked, type="Observation")
    assert (page["total"], "Leave current out" in page["note"]) == (0, True)


def test_a_search_that_was_not_read_to_its_end_gives_no_exact_total(room, monkeypatch):
    monkeypatch.setattr(reads, "MOST_FETCHED", 3)
    room.store.load([condition(n, "active") for n in range(5)])
    page = room.read("list_records", patientId="amara", type="Condition", words="no such problem")
    assert (page["total"], page["cut"]) == ("more than 0", True)


def test_a_death_is_told_wherever_the_patient_is_listed(room):
    room.host.client.update({**room.store.read("Patient/amara"), "deceasedDateTime": "2026-01-02"})
    assert room.read("read_chart", patientId="amara")["patient"]["deceasedDateTime"] == "2026-01-02"
    assert "deceasedDateTime" in room.read("find_patients", name="Testa")["records"][0]


def test_a_section_that_the_token_cannot_read_does_not_pass_for_an_empty_one(room):
    tokens = {"t": Identity("Practitioner/p", ("user/Patient.rs", "user/Condition.rs"))}
    room.host = room.host.under(Sandbox(room.store, tokens=tokens).client("t"))
    chart = room.read("read_chart", patientId="amara")
    assert chart["conditions"]["records"]
    assert chart["allergies"].keys() == {"type", "unknown"}


def test_the_records_of_reviews_are_not_part_of_the_chart(room):
    note = {"patientId": "amara", "text": "x", "reason": "y", "defer": True}
    task = room.call("add_note", note, mode="proposals")["task"]
    assert task.partition("/")[2] not in names(room.read("read_chart", patientId="amara")["tasks"])
    assert "has no" in room.call("read_record", {"reference": task})


@pytest.mark.parametrize(
    ("media", "data", "text"),
    [
        ("text/plain", "Größe".encode(), "Größe"),
        ("text/html; charset=ISO-8859-1", "<p>Größe</p>".encode("latin-1"), "<p>Größe</p>"),
        ("application/pdf", b"%PDF", "(A file of type application/pdf, which cannot be read"),
        ("text/plain", b"\xff", "(A file that is not in the encoding"),
    ],
)
@pytest.mark.parametrize("inline", [True, False])
def test_a_document_is_read_as_text_or_says_why_not(room, media, data, text, inline):
    file = {"contentType": media, "data": b64encode(data).decode()}
    binary = {"resourceType": "Binary", "id": "b", **file}
    room.store.load([binary, document(**file) if inline else document(url="Binary/b")])
    assert room.read("read_document", reference="DocumentReference/d")["text"].startswith(text)


def test_a_long_document_comes_in_pages_and_another_host_is_never_asked(room):
    whole = "0123456789" * 3000
    room.store.load([document(contentType="text/plain", data=b64encode(whole.encode()).decode())])
    first = room.read("read_document", reference="DocumentReference/d")
    rest = room.read("read_document", reference="DocumentReference/d", offset=first["nextOffset"])
    assert (first["text"] + rest["text"], first["cut"], rest["cut"]) == (whole, True, True)
    room.host.client.update(document(url="https://files.example.org/Binary/b"))
    assert (
        "not on this server" in room.read("read_document", reference="DocumentReference/d")["text"]
    )


def test_only_free_slots_in_the_range_are_found(room):
    slots = {"a": ("free", "09"), "b": ("busy", "09"), "c": ("free", "20"), "d": ("free", "08")}
    room.store.load(
        {"resourceType": "Slot", "id": name, "status": status, "start": f"2031-01-{day}T09:00:00Z"}
        for name, (status, day) in slots.items()
    )
    assert names(room.read("find_slots", since="2031-01-08", until="2031-01-09")) == ["d", "a"]
