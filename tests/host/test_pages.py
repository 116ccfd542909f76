"""The pages, without a browser. tests/interop/host has them in one."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from fhir_proposals import Builder
from fhir_proposals.host import SignIn, review_app
from fhir_proposals.host.pages import inbox
from fhir_proposals.review import Host, revise, stats
from tests.host.browsing import visit
from tests.host.clinic import CLINIC_POLICY, example, is_commit

pytestmark = pytest.mark.slow

DOSE = "0.dosageInstruction.0.doseAndRate.0.doseQuantity.value"


def signed_in(app, token="doctor", root=""):
    client = TestClient(app, base_url="http://localhost")
    assert "Sign out" in visit(client, f"{root}/").send("sign-in", token=token).text
    return client


def path_of(task):
    return task.replace("Task/", "/reviews/")


@pytest.fixture
def app(clinic):
    return review_app(clinic.host())


@pytest.fixture
def doctor(app):
    return signed_in(app)


@pytest.fixture
def titration(clinic, doctor):
    return visit(doctor, path_of(clinic.submit()))


def test_a_high_risk_change_is_applied_only_once_confirmed(clinic, titration):
    assert "needs confirming" in titration.send("approve").text
    assert "at least one" in titration.send("approve", group=[], confirmed="0").text
    assert clinic.dose() == 10
    result = titration.send("approve", confirmed="0")
    assert "4 changes saved to the chart" in result.text
    assert "saved to the chart 1. Lisinopril: dose 10 mg → 20 mg" in result.text
    assert (clinic.dose(), result.form("approve")) == (20, None)


def test_where_audit_events_are_refused_the_result_is_no_alarm(clinic, titration):
    clinic.meddle = lambda r: httpx.Response(405) if b'"url":"AuditEvent"' in r.content else None
    said = titration.send("approve", confirmed="0").text
    assert ("facts are kept on the Task" in said, "check the chart" in said) == (True, False)


def test_a_delete_that_the_reviewer_cannot_test_is_not_offered(clinic, app):
    scopes = ("user/*.rs", "user/*.u", "user/*.d", "user/Provenance.c")
    clinic.tokens["plain"] = replace(clinic.tokens["doctor"], scopes=scopes)
    page = visit(signed_in(app, "plain"), path_of(clinic.submit("disenrolment")))
    assert "this token cannot. An operator can probe" in page.text
    assert "Ready for review" not in page.text


def test_two_tabs_and_going_back_write_once(clinic, titration):
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda _: titration.send("approve", confirmed="0"), range(4)))
    assert [page.response.status_code for page in pages] == [200] * 4
    assert "Nothing was saved twice" in titration.send("approve", confirmed="0").text
    assert len(clinic.executions()) == len(clinic.client.search("ServiceRequest")) == 1


def test_some_groups_can_be_approved(clinic, titration):
    result = titration.send("approve", group="2")
    assert "1 change saved" in result.text
    assert ("Left out" in result.text, clinic.dose()) == (True, 10)


def test_a_stale_view_says_what_moved_and_asks_again(clinic, titration):
    clinic.edit("MedicationRequest/lisinopril", note=[{"text": "Dry cough."}])
    again = titration.send("approve", confirmed="0")
    notice = again.text.partition("Proposed changes for")[0]
    assert "Something changed while you were looking" in notice
    assert "Dry cough." in notice
    assert ("Appointment" in notice, clinic.dose()) == (False, 10)
    assert "4 changes saved" in again.send("approve", confirmed="0").text


def test_a_rejection_that_is_refused_keeps_what_was_typed(clinic, doctor):
    task = clinic.submit("follow-up")
    page = visit(doctor, path_of(task))
    revise(Host(clinic.sandbox.client("agent")), task, example("follow-up-revised"))
    page = page.send("reject", reason="other", comment="She is <away> then.")
    assert "Something changed" in page.text
    assert page.form("reject").fields["comment"] == ["She is <away> then."]
    assert "needs a comment" in page.send("reject", reason="other", comment=" ").text
    assert "No longer in review: rejected" in page.send("reject", reason="other").text
    assert "Why proposals were rejected Other" in visit(doctor, "/statistics").text


def test_a_reviewer_amends_a_dose_and_a_time_and_drops_an_entry(clinic, doctor, titration):
    form = visit(doctor, titration.form("approve").action.replace("approve", "amend"))
    assert "You changed nothing" in form.send("amend").text
    start = form.form("amend").fields["2.start"][0]
    typed = {DOSE: "1,5", "2.start": f"{start[:11]}06:05", "drop": "3"}
    form = form.send("amend", **typed)
    assert ("is a number" in form.text, form.form("amend").fields["drop"]) == (True, ["3"])
    plan = form.send("amend", **{DOSE: "15"})
    assert "dose: 20 mg → 15 mg" in plan.text.partition("Revised since version 1")[2]
    assert "3 changes saved" in plan.send("approve", confirmed="0").text
    (booked,) = clinic.client.search("Appointment")
    assert (clinic.dose(), booked["start"][10:]) == (15, "T06:05:00-04:00")
    late = titration.send("approve", confirmed="0").text
    assert "not taken You had already approved a revised version of this" in late


def test_an_amendment_is_refused_in_a_clinicians_words(doctor, titration):
    form = visit(doctor, f"{titration.response.url.path}/amend")
    for typed, said in (
        ({"drop": "1"}, "because change 3 depends on it"),
        ({"2.start": "2026-12-12T15:00", "drop": "0"}, "Change 3: This appointment would end"),
        ({"2.start": "soon"}, "Change 3: "),
    ):
        notice = form.send("amend", **typed).text.partition("Amend the changes for")[0]
        assert said in notice
        assert not re.search("urn:|fhir-proposals|Bundle", notice), notice


def notice_on(page):
    return page.text.partition("Proposed changes for")[0]


def test_a_decision_that_came_too_late_says_who_was_first_and_what_they_wrote(app, titration):
    visit(signed_in(app, "nurse"), titration.response.url.path).send("approve", group="2")
    for late in (
        titration.send("approve", confirmed="0"),
        titration.send("approve", group="2"),
        titration.send("reject", reason="safety-concern"),
    ):
        notice = notice_on(late)
        assert "not taken Marc Baptiste approved only a part of this first" in notice
        assert "Left out, not approved: 1. Lisinopril" in notice
        assert ("Changed: 4. Systolic" in notice, "saved twice" in notice) == (True, False)


def test_a_colleagues_amended_dose_is_not_taken_for_ones_own(app, titration):
    form = visit(signed_in(app, "nurse"), f"{titration.response.url.path}/amend")
    form.send("amend", **{DOSE: "40"}).send("approve", confirmed="0")
    for late in (
        titration.send("approve", confirmed="0"),
        titration.send("reject", reason="duplicate"),
    ):
        assert "Marc Baptiste approved a revised version of this first" in notice_on(late)
        assert "Changed: 1. Lisinopril: dose 10 mg → 40 mg" in notice_on(late)


def test_only_the_same_rejection_by_the_same_person_is_a_double_click(app, titration):
    nurses = visit(signed_in(app, "nurse"), titration.response.url.path)
    for _ in range(2):
        said = notice_on(titration.send("reject", reason="other", comment="No.\r\nNot now. "))
        assert "Rejected Nothing was changed in the chart" in said
    assert "You had already rejected this" in titration.send("approve", confirmed="0").text
    late = notice_on(nurses.send("approve", confirmed="0"))
    assert "not taken Dr Elin Lindqvist rejected this first. Nothing was changed" in late


def test_asking_again_keeps_what_was_ticked_and_typed(clinic, doctor, titration):
    unconfirmed = titration.send("approve", group="1")
    assert unconfirmed.form("approve").fields["group"] == ["1"]
    clinic.edit("Observation/potassium", note=[{"text": "Fasting."}])
    again = titration.send("approve", group="2", reason="other", comment="Unsure.")
    assert "Something changed" in again.text
    assert again.form("reject").fields["comment"] == ["Unsure."]
    assert 'value="other" selected' in again.response.text
    offered = titration.form("approve").fields["offered"]
    rejecting = titration.send("reject", reason="other", comment="No.", offered=offered, group="2")
    for page in (again, visit(doctor, again.response.url), rejecting):
        assert page.form("approve").fields["group"] == ["2"]


def test_after_a_revision_nothing_is_ticked(app, titration):
    form = visit(signed_in(app, "nurse"), f"{titration.response.url.path}/amend")
    form.send("amend", **{DOSE: "40"})
    again = titration.send("approve", group="2")
    assert ("none is ticked" in again.text, again.form("approve").fields.get("group")) == (
        True,
        None,
    )


def test_corrected_evidence_is_in_the_panel_and_in_the_confirmation(clinic, doctor, titration):
    value = {"value": 6.1, "unit": "mmol/L"}
    clinic.edit("Observation/potassium", status="corrected", valueQuantity=value)
    page = visit(doctor, titration.response.url.path).text
    panel, _, decision = page.partition("as the chart has it now")[2].partition("Your decision for")
    assert re.search(
        "since it was cited Potassium, 6.1 .* corrected.* cited as: Potassium, 4.2", panel
    )
    assert "now says: Potassium, 6.1" in decision.partition("I have checked change 1")[0]


def test_an_unknown_outcome_is_not_called_a_failure(clinic, doctor, titration):
    clinic.go_silent_after_the_commit()
    result = titration.send("approve", confirmed="0")
    assert "not yet known" in result.text
    assert "Do not enter them by hand" in result.text
    result = result.send("check")
    assert "not yet known" in result.text
    clinic.meddle = lambda request: None
    assert "saved to the chart" in result.send("check").text
    assert (clinic.dose(), len(clinic.executions())) == (20, 1)


def test_a_commit_that_never_arrived_can_be_settled_and_tried_again(clinic, doctor, titration):
    def fail_from_the_commit(request):
        if is_commit(request):
            clinic.meddle = lambda request: httpx.Response(504)
            return httpx.Response(504)
        return None

    clinic.meddle = fail_from_the_commit
    path = titration.send("approve", confirmed="0").response.url.path
    clinic.meddle = lambda request: None
    settled = visit(doctor, path).send("check")
    assert ("were not saved" in settled.text, clinic.dose()) == (True, 10)
    assert "4 changes saved" in settled.send("approve", confirmed="0").text


def test_trying_again_does_not_widen_an_approval(clinic, doctor, titration):
    clinic.meddle = lambda request: httpx.Response(400) if is_commit(request) else None
    path = titration.send("approve", group="2").response.url.path
    assert visit(doctor, path).form("approve").fields["group"] == ["2"]


def test_a_reviewer_is_told_beforehand_what_they_cannot_approve(clinic):
    nurse = signed_in(review_app(clinic.host(CLINIC_POLICY)), "nurse")
    page = visit(nurse, path_of(clinic.submit(policy=CLINIC_POLICY)))
    assert "qualified as prescriber" in page.text.partition("Your decision")[2]
    assert "group" not in page.form("approve").fields
    assert "Someone else has to" in page.send("approve", group="1", confirmed="0").text
    assert visit(nurse, path_of(clinic.submit("statin-increase"))).form("approve") is None
    assert clinic.dose() == 10


def test_two_reviewers_see_the_approvals_so_far(clinic, tmp_path):
    (policy := tmp_path / "two.yaml").write_text(
        "version: 1\nextends: starter\ndecisions-protected: true\ntiers: {high: {reviewers: 2}}"
    )
    app, path = review_app(clinic.host(policy)), path_of(clinic.submit(policy=policy))
    first = visit(signed_in(app), path).send("approve", confirmed="0")
    assert ("Your approval is recorded" in first.text, clinic.dose()) == (True, 10)
    second = signed_in(app, "pharmacist")
    assert "1 of 2 approvals: Dr Elin Lindqvist" in visit(second, "/").text
    assert "4 changes saved" in visit(second, path).send("approve", confirmed="0").text


def test_the_time_to_decide_is_measured_by_the_host(clinic):
    now = [datetime.now(UTC)]
    doctor = signed_in(review_app(clinic.host(clock=lambda: now[0])))
    page = visit(doctor, path_of(clinic.submit("follow-up")))
    now[0] += timedelta(seconds=42)
    page.send("approve")
    assert stats(Host(clinic.client)).overall.seconds_looking == pytest.approx(42, abs=1)
    assert "1 approved, 0 rejected · 42 seconds to decide" in visit(doctor, "/statistics").text


def test_the_inbox_is_sorted_filtered_and_paged(clinic, doctor, monkeypatch):
    low = path_of(clinic.submit("follow-up", owner="Practitioner/dr-lindqvist"))
    high, medium = path_of(clinic.submit()), path_of(clinic.submit("copilot-edit"))

    def listed(query=""):
        return [link for link in visit(doctor, f"/?{query}").links if "/reviews/" in link]

    assert listed() == listed("patient=Patient/amara") == [high, medium, low]
    assert listed("patient=amar&page=x&state=x") == [high, medium, low]
    assert listed("owner=Practitioner/dr-lindqvist") == [low]
    assert listed("patient=Nobody") == listed("patient=,") == listed("state=applied") == []
    clinic.client.create({"resourceType": "Patient", "name": [{"given": ["Amaranth"]}]})
    assert "Which patient?" in visit(doctor, "/?patient=amar").text
    monkeypatch.setattr(inbox, "PAGE_SIZE", 2)
    assert (listed(), listed("page=2"), listed("page=3")) == ([high, medium], [low], [])


def test_text_from_an_author_stays_text(clinic, doctor):
    markup = '</textarea><script>alert(1)</script>"><img src=x>\u202e'
    builder = Builder(reason=markup, author="Device/visit-agent")
    goal = clinic.client.read("Goal/bp-goal")
    builder.update(goal, {**goal, "description": {"text": markup}})
    path = path_of(clinic.submit(builder.build()))
    for each in ("/", path, f"/?patient={markup}"):
        html = doctor.get(each).text
        assert ("<script>alert" in html, "<img src=x" in html) == (False, False)
    assert "\u202e" not in doctor.get("/").text + doctor.get(path).text
    assert [markup] in visit(doctor, f"{path}/amend").form("amend").fields.values()


def test_forms_from_elsewhere_are_refused(clinic, app, doctor, titration):
    other = visit(signed_in(app, "nurse"), titration.response.url.path).form("approve").fields
    another = visit(doctor, path_of(clinic.submit("follow-up"))).form("approve").fields
    for status, sent in (
        (403, {"key": ""}),
        (403, {"key": other["key"]}),
        (403, {"headers": {"Sec-Fetch-Site": "same-site"}}),
        (403, {"headers": {"Origin": "http://localhost:1"}}),
        (400, {"shown": other["shown"]}),
        (400, {"shown": another["shown"]}),
    ):
        assert titration.send("approve", confirmed="0", **sent).response.status_code == status
    assert clinic.client.search("Provenance") == []


def test_pages_are_private_and_hold_no_token(clinic, app):
    clinic.tokens["a-secret-token"] = clinic.tokens["doctor"]
    client, path = signed_in(app, "a-secret-token"), path_of(clinic.submit())
    for each in ("/", path, f"{path}/amend", "/statistics", "/reviews/none", "/nothing"):
        response = client.get(each)
        assert response.headers["cache-control"] == "no-store"
        policy = response.headers["content-security-policy"]
        assert ("frame-ancestors 'none'" in policy, "unsafe" in policy) == (True, False)
        assert "a-secret-token" not in response.text + str(client.cookies)
    assert client.get(f"/fhir/{path.replace('/reviews', 'Task')}/$plan").status_code == 401
    assert "Sign out" not in visit(client, "/").send("sign-out").text
    assert "Amara" not in client.get(path).text


def test_without_sign_in_the_pages_open_only_on_loopback(app):
    assert TestClient(app, base_url="http://review.example.org").get("/").status_code == 403


def test_only_a_person_with_a_live_token_gets_in(clinic, app, titration):
    entrance = visit(TestClient(app, base_url="http://localhost"), "/")
    assert "not active" in entrance.send("sign-in", token="unknown").text
    assert "Only a person" in entrance.send("sign-in", token="agent").text
    assert entrance.send("sign-in", token="nurse", next="//other.example").response.url.path == "/"
    del clinic.tokens["doctor"]
    refused = titration.send("approve", confirmed="0")
    assert (refused.response.status_code, "Please sign in" in refused.text) == (401, True)
    assert refused.send("sign-in", token="nurse").form("approve")


def test_a_token_longer_than_a_cookie_is_kept_and_forgotten(clinic, app):
    clinic.tokens[token := "t" * 7000] = clinic.tokens["doctor"]
    client = signed_in(app, token)
    assert max(len(cookie.value) for cookie in client.cookies.jar) < 4000
    visit(client, "/").send("sign-out")
    assert list(client.cookies.jar) == []


def test_a_sign_in_that_runs_out_at_the_commit_is_named_as_the_cause(clinic, app, monkeypatch):
    now, path = time.time(), path_of(clinic.submit("follow-up"))
    clinic.introspect_as(active=True, fhirUser="Practitioner/nurse-baptiste", exp=now + 60)
    page = visit(signed_in(app, "nurse"), path)
    clinic.expire_at_the_commit(
        "nurse", lambda: monkeypatch.setattr(time, "time", lambda: now + 61)
    )
    assert "sign-in has expired. Your decision was not taken" in page.send("approve").text
    assert clinic.executions() == []
    page.send("sign-out")
    assert list(page.client.cookies.jar) == []


def test_over_https_an_ehr_may_frame_the_pages(clinic):
    sign_in = SignIn("review", "https://review.example.org", "s" * 32)
    app = review_app(clinic.host(), sign_in=sign_in, frame_origins=["https://ehr.example.org"])
    found = {"authorization_endpoint": "https://auth.example.org/authorize"}
    clinic.meddle = lambda request: httpx.Response(200, json=found)
    sent = TestClient(app, base_url=sign_in.url, follow_redirects=False).get("/launch").headers
    assert sent["content-security-policy"].endswith("frame-ancestors https://ehr.example.org")
    assert sent["set-cookie"].startswith("__Host-")
    assert sent["set-cookie"].endswith("HttpOnly; SameSite=None; Partitioned; Secure")


def test_it_can_be_mounted_below_a_path(clinic, app):
    outer = Starlette(routes=[Mount("/chart/review", app)])
    client, task = signed_in(outer, root="/chart/review"), clinic.submit("follow-up")
    (link,) = (each for each in visit(client, "/chart/review/").links if "/reviews/" in each)
    assert link == f"/chart/review{path_of(task)}"
    assert "1 change saved" in visit(client, link).send("approve").text
    assert client.get("/chart/review/fhir/metadata").json()["kind"] == "instance"
