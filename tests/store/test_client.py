import logging
import socket
import time
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Number, dumps
from fhir_proposals.store import connection, errors
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.replies import written
from fhir_proposals.store.sandbox import Sandbox
from tests.fhir.memory.samples import bundle, entry, ids, resource, store_of
from tests.store.habits import Habits

BASE = Sandbox.BASE_URL
TOKEN = "a-secret-token"
PATIENT = resource("Patient/p")
HTML = "<!DOCTYPE html><title>Sign in</title>"


def client_of(answer, **options):
    """A client whose every request is answered by a function, and the requests that it sent."""
    sent = []

    def handle(request):
        sent.append(request)
        return answer(request)

    options.setdefault("sleep", lambda _: None)
    return FhirClient(BASE, TOKEN, transport=httpx.MockTransport(handle), **options), sent


def outcome(text, code="processing"):
    issue = {"severity": "error", "code": code, "diagnostics": text}
    return resource("OperationOutcome", issue=[issue])


def searchset(*resources, following=None):
    links = [{"relation": "next", "url": following}] if following else []
    return resource("Bundle", link=links, entry=[{"resource": each} for each in resources])


def patients(count):
    return Sandbox(store_of(*(resource(f"Patient/{n}") for n in range(count))))


def test_a_resource_goes_through_its_whole_life_with_its_decimals_intact():
    client = Sandbox().client()
    made = client.create(resource("Observation", valueQuantity={"value": Number("1.50")}))
    assert (made.created, made.version) == (True, "1")
    assert client.update({**made.resource, "status": "final"}, version="1").version == "2"
    with pytest.raises(errors.Conflict):
        client.patch(made.reference, [{"op": "remove", "path": "/status"}], version="1")
    client.patch(made.reference, [{"op": "remove", "path": "/status"}], version="2")
    assert '"value":1.50' in dumps(client.read(made.reference))
    client.delete(made.reference, version="3")
    with pytest.raises(errors.Gone):
        client.read(made.reference)
    assert [each["meta"]["versionId"] for each in client.history(made.reference)] == ["3", "2", "1"]
    changes = client.history_entries(since="2001-01-01T01:00:00+01:00")
    assert [each["request"]["method"] for each in changes] == ["DELETE", "PATCH", "PUT", "POST"]
    assert list(client.history_entries("Observation", since="2999-01-01T00:00:00Z")) == []


def test_a_conditional_create_and_a_transaction_say_where_they_wrote():
    client = Sandbox().client()
    named = resource("Patient", name=[{"family": "Zoë #1"}])
    first, again = (client.create(named, if_none_exist="family=Zoë #1") for _ in range(2))
    assert (first.created, again.created, again.reference) == (True, False, first.reference)
    response = client.transaction(bundle(entry("PUT", "Patient/p", PATIENT)))
    assert written(response["entry"][0]).reference == "Patient/p"


def test_a_search_follows_every_page_and_bypasses_caches():
    client, sent = client_of(patients(5).respond)
    assert ids(client.search("Patient?_count=2")) == list("01234")
    assert [request.headers["cache-control"] for request in sent] == ["no-cache"] * 3


def test_many_reads_and_searches_take_one_batch_each():
    client, sent = client_of(patients(40).respond)
    found = client.read_many([f"Patient/{n}" for n in range(41)] + ["http://other.test/Patient/1"])
    assert [each and each["id"] for each in found.values()] == [*map(str, range(40)), None, None]
    searched = client.search_many([f"Patient?_id={n}" for n in range(40)])
    assert ids(searched["Patient?_id=7"]) == ["7"]
    assert [request.method for request in sent] == ["POST", "POST"]


@pytest.mark.parametrize("status", [403, 404, 413])
def test_reads_go_singly_where_a_batch_is_refused(status):
    sandbox = patients(3)

    def answer(request):
        return httpx.Response(status) if request.method == "POST" else sandbox.respond(request)

    client, sent = client_of(answer)
    assert client.read_many(["Patient/1", "Patient/9"])["Patient/9"] is None
    assert ids(client.search_many(["Patient?_id=1", "Patient?_id=2"])["Patient?_id=2"]) == ["2"]
    assert sum(request.method == "POST" for request in sent) == 1


@pytest.mark.parametrize(("status", "seconds"), [(307, 0), (200, 0), (400, 61)])
def test_a_batch_that_failed_once_is_tried_again(status, seconds, monkeypatch):
    sandbox, faults = patients(3), [httpx.Response(status, text=HTML if status == 200 else "")]
    client, sent = client_of(lambda request: faults.pop() if faults else sandbox.respond(request))
    assert all(client.read_many(["Patient/1", "Patient/2"]).values())
    sent.clear()
    later = time.monotonic() + seconds
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert all(client.read_many(["Patient/1", "Patient/2"]).values())
    assert [request.method for request in sent] == ["POST"]


def test_a_client_learns_how_long_a_batch_and_a_page_may_be():
    server = Habits("hundred_and_fifty_entries", "short_pages", sandbox=patients(400))
    client, sent = client_of(server.respond)
    for requests in (2 + 4, 4):
        sent.clear()
        assert all(client.read_many([f"Patient/{n}" for n in range(400)]).values())
        assert len(sent) == requests
    for requests in (1 + 4, 4):
        sent.clear()
        assert (len(client.search("Patient")), len(sent)) == (400, requests)


def test_a_search_that_fails_inside_a_batch_is_an_error_and_not_an_empty_result():
    with pytest.raises(errors.Rejected, match="nmae"):
        patients(1).client().search_many(["Patient?_id=0", "Patient?nmae=x"])


@pytest.mark.parametrize(
    ("status", "body", "kind", "words"),
    [
        (401, "", errors.Unauthorized, "token is missing, wrong or expired"),
        (403, HTML, errors.Forbidden, "does not allow"),
        (
            404,
            dumps(outcome("No such")),
            errors.NotFound,
            "does not exist. The server says: No such",
        ),
        (404, HTML, errors.BadResponse, "an HTML page, not FHIR. Check the base URL"),
        (410, "", errors.Gone, "deleted"),
        (429, "", errors.Unavailable, "rate of requests"),
        (502, HTML, errors.Unavailable, "failing"),
        (200, HTML, errors.BadResponse, "HTML page"),
        (200, '{"resourceType":"Pat', errors.BadResponse, "not FHIR JSON"),
        (200, "[]", errors.BadResponse, "JSON that is not FHIR"),
        (200, dumps(resource("Patient/other")), errors.BadResponse, "something else"),
    ],
)
def test_a_failed_read_names_its_cause(status, body, kind, words):
    client, _ = client_of(lambda _: httpx.Response(status, text=body))
    with pytest.raises(kind, match=words):
        client.read("Patient/p")


def test_a_server_that_ignores_the_version_asked_for_is_not_believed():
    current = {**PATIENT, "meta": {"versionId": "2"}}
    client, _ = client_of(lambda _: httpx.Response(200, json=current))
    with pytest.raises(errors.BadResponse, match="another version"):
        client.read("Patient/p/_history/1")


def test_a_resource_that_is_not_the_one_written_is_not_passed_on():
    headers = {"Location": f"{BASE}/Patient/new/_history/1"}
    client, _ = client_of(lambda _: httpx.Response(201, json=PATIENT, headers=headers))
    made = client.create(resource("Patient"))
    assert (made.reference, made.version, made.resource) == ("Patient/new", "1", None)


def test_a_server_with_no_metadata_can_still_be_read():
    sandbox = patients(1)
    client, _ = client_of(
        lambda request: (
            httpx.Response(404) if "meta" in request.url.path else sandbox.respond(request)
        )
    )
    assert client.read_many(["Patient/0", "Patient/9"])["Patient/9"] is None
    assert client.read_many(["Patient/9"]) == {"Patient/9": None}


def test_a_wrong_base_url_does_not_make_every_resource_look_absent():
    client = FhirClient(f"{BASE}/r4", transport=patients(1).transport())
    with pytest.raises(errors.BadResponse, match="Check the base URL"):
        client.read_many(["Patient/0"])


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (httpx.ConnectError("refused"), errors.Unreachable),
        (httpx.Response(429), errors.Unavailable),
        (httpx.Response(503, headers={"Retry-After": "1"}), errors.Unavailable),
        (httpx.Response(503), errors.UnknownOutcome),
        (httpx.Response(504), errors.UnknownOutcome),
        (httpx.Response(303), errors.UnknownOutcome),
        (httpx.Response(200, text=HTML), errors.UnknownOutcome),
        (httpx.Response(200, json=resource("Bundle")), errors.UnknownOutcome),
        (httpx.ReadTimeout("late"), errors.UnknownOutcome),
        (httpx.RemoteProtocolError("cut"), errors.UnknownOutcome),
        (httpx.Response(409), errors.Conflict),
        (httpx.Response(422), errors.Rejected),
        (
            httpx.Response(200, json=resource("Bundle", entry=[{"response": {"status": "412"}}])),
            errors.PartlyApplied,
        ),
    ],
)
def test_a_write_is_sent_once_and_its_error_says_whether_it_can_have_happened(answer, kind):
    def respond(_):
        if isinstance(answer, Exception):
            raise answer
        return answer

    client, sent = client_of(respond)
    with pytest.raises(errors.ServerError) as caught:
        client.transaction(bundle(entry("PUT", "Patient/p", PATIENT)))
    assert (type(caught.value), len(sent)) == (kind, 1)


def test_a_read_waits_as_long_as_the_server_asks_but_not_for_ever():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=50), usegmt=True)
    pauses, waits = iter(["7", soon, "3600"]), []
    client, _ = client_of(
        lambda _: httpx.Response(429, headers={"Retry-After": next(pauses)}),
        sleep=waits.append,
        retries=5,
    )
    with pytest.raises(errors.Unavailable, match="3600 s") as caught:
        client.read("Patient/p")
    assert (waits, caught.value.retry_after) == ([7, pytest.approx(45, abs=5)], 3600)


def test_a_silent_server_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        base = f"http://127.0.0.1:{silent.getsockname()[1]}"
        client = FhirClient(base, timeout=0.05, retries=0)
        with client, pytest.raises(errors.Unavailable, match=r"no answer within 0\.05 s"):
            client.read("Patient/p")


def test_an_answer_that_never_ends_is_cut_off(monkeypatch):
    monkeypatch.setattr(connection, "MAX_BYTES", 100)
    client, _ = client_of(lambda _: httpx.Response(200, content=iter(lambda: b"[[[", None)))
    with pytest.raises(errors.BadResponse):
        client.read("Patient/p")


@pytest.mark.parametrize(
    "elsewhere",
    ["http://other.test/x", "https://localhost/fhir", "http://localhost:81/", "//other.test/x"],
)
def test_the_token_follows_no_paging_link_or_redirect_to_another_origin(elsewhere):
    for answer in (
        httpx.Response(200, json=searchset(PATIENT, following=elsewhere)),
        httpx.Response(302, headers={"Location": elsewhere}),
    ):
        client, sent = client_of(lambda _, answer=answer: answer)
        with pytest.raises(errors.BadResponse, match="not followed"):
            client.search("Patient")
        assert len(sent) == 1


def test_a_redirect_within_the_origin_is_followed():
    moved = httpx.Response(307, headers={"Location": "/r4/Patient/p"})
    found = httpx.Response(200, json=PATIENT)
    client, _ = client_of(lambda request: found if "r4" in request.url.path else moved)
    assert client.read("Patient/p") == PATIENT


def test_a_search_that_goes_in_a_circle_stops_short_or_reports_an_error_is_noticed():
    for page, kind in (
        (searchset(PATIENT, following="Patient?page=2"), errors.BadResponse),
        ({**searchset(PATIENT), "total": 2}, errors.BadResponse),
        (searchset(PATIENT, outcome("Timed out")), errors.Rejected),
    ):
        with pytest.raises(kind):
            client_of(lambda _, page=page: httpx.Response(200, json=page))[0].search("Patient")


def test_neither_the_token_nor_a_query_is_in_an_error_and_the_token_is_not_logged(caplog):
    caplog.set_level(logging.DEBUG)
    client, _ = client_of(lambda _: httpx.Response(401, json=outcome(f"Bad token {TOKEN}")))
    query = "Patient?name=Private"
    with pytest.raises(errors.Unauthorized) as caught:
        client.search(query)
    told = "".join(traceback.format_exception(caught.value)) + dumps(caught.value.outcome)
    assert TOKEN not in told + caplog.text
    assert "Private" not in told


@pytest.mark.parametrize(
    ("url", "token", "words"),
    [
        ("localhost:8080/fhir", None, "http:// or https://"),
        ("https://me:hunter2@fhir.test", None, "no password"),
        ("http://fhir.test", "hunter2", "unencrypted"),
        ("https://fhir.test", "hunter2\nX: y", "line break"),
    ],
)
def test_a_url_or_token_that_cannot_be_used_safely_is_refused_unrepeated(url, token, words):
    with pytest.raises(CannotRun, match=words) as caught:
        FhirClient(url, token)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("ref", ["Patient/..", "Patient/p?x=1", "Patient", "http://x.test/Goal/1"])
def test_text_that_is_not_a_reference_never_becomes_a_request(ref):
    client, sent = client_of(Sandbox().respond)
    with pytest.raises(CannotRun, match="not a reference"):
        client.delete(ref)
    assert (client.relative(ref), sent) == (None, [])


@pytest.mark.parametrize(
    ("status", "body", "judged"),
    [
        (200, outcome("Wrong"), True),
        (412, outcome("Wrong"), True),
        (422, outcome("Wrong"), True),
        (400, outcome("Unknown operation", "not-supported"), False),
        (404, outcome("Not found"), False),
    ],
)
def test_validate_tells_a_verdict_from_a_server_that_has_none(status, body, judged):
    client, _ = client_of(lambda _: httpx.Response(status, json=body))
    assert client.validate(PATIENT) == (body if judged else None)
