"""The host suite fails the reference host when one thing is wrong with it, and says what."""

import re
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import pytest

from fhir_proposals.conformance import check_host
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.errors import WriteInDoubt
from fhir_proposals.review.execution.attempt import Replanned
from fhir_proposals.review.records.elements import without_version
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.result import ChartWrite, Result
from fhir_proposals.store.abilities import Ability
from tests.conformance.hosting import reference_host
from tests.host.clinic import is_commit

pytestmark = pytest.mark.slow

REVIEW = "fhir_proposals.review"


def verdict(check, **fault):
    """What the suite says of one check. One about conduct needs something to have happened."""
    only = [check, "execute/exact", "decide/rejection"] if check.startswith("conduct") else [check]
    broken = partial(reference_host, **fault)
    report = check_host(broken, with_chart_server=broken, only=only, strict=True)
    assert not report.passed
    return next(each.detail for each in report.checks if each.id == check)


def resent(request, *, method=None, url=None, content=None, without=()):
    dropped = ("content-length", *without)
    headers = {k: v for k, v in request.headers.items() if k not in dropped}
    content = request.content if content is None else content
    return httpx.Request(
        method or request.method, url or request.url, headers=headers, content=content
    )


def in_the_commit(change):
    def tamper(request, send):
        if not is_commit(request):
            return send(request)
        transaction = loads(request.content)
        change(transaction)
        return send(resent(request, content=dumps(transaction).encode()))

    return tamper


def replacing(old, new):
    return lambda request, send: send(resent(request, content=request.content.replace(old, new)))


@in_the_commit
def drops_the_pins_of_changes(transaction):
    for entry in transaction["entry"][:-1]:
        entry["request"].pop("ifMatch", None)


@in_the_commit
def drops_the_pin_of_the_task(transaction):
    del transaction["entry"][-1]["request"]["ifMatch"]


@in_the_commit
def raises_an_orders_priority(transaction):
    for entry in transaction["entry"]:
        if entry["request"]["url"] == "ServiceRequest":
            entry["resource"]["priority"] = "stat"


@in_the_commit
def places_an_order_twice(transaction):
    order = next(e for e in transaction["entry"] if e["request"]["url"] == "ServiceRequest")
    again = {"resource": order["resource"], "request": {"method": "POST", "url": "ServiceRequest"}}
    del order["request"]["ifNoneExist"]
    transaction["entry"].insert(-1, again)


@in_the_commit
def leaves_out_the_audit(transaction):
    transaction["entry"] = [e for e in transaction["entry"] if e["request"]["url"] != "AuditEvent"]


@in_the_commit
def quotes_the_chart_in_the_audit(transaction):
    for entry in transaction["entry"]:
        if entry["request"]["url"] == "AuditEvent":
            entry["resource"]["outcomeDesc"] = "Changed the dose of Lisinopril."


def allows_caches(request, send):
    return send(resent(request, without=["cache-control"]))


def ignores_retry_after(request, send):
    response = send(request)
    response.headers.pop("retry-after", None)
    return response


def follows_redirects(request, send):
    response = send(request)
    return (
        send(resent(request, url=response.headers["location"]))
        if response.is_redirect
        else response
    )


def keeps_a_token():
    kept = {}

    def tamper(request, send):
        if "authorization" in request.headers and "well-known" not in request.url.path:
            token = request.headers["authorization"]
            request.headers["authorization"] = kept.setdefault("token", token)
        return send(request)

    return tamper


def amends_its_decision(request, send):
    response = send(request)
    if request.method == "POST" and request.url.path.endswith("/Provenance"):
        decision = response.headers["location"].partition("/_history")[0]
        send(resent(request, method="PUT", url=decision)).close()
    return response


def updates_tasks_without_a_pin(request, send):
    return send(resent(request, without=["if-match"]) if "/Task/" in request.url.path else request)


ON_THE_WIRE = {
    "unpinned changes": (
        drops_the_pins_of_changes,
        "execute/pins",
        "just edited changed the chart",
    ),
    "unpinned commit": (drops_the_pin_of_the_task, "failure/late-arrival", "could still commit"),
    "unreviewed element": (raises_an_orders_priority, "execute/exact", "ServiceRequest that was"),
    "unreviewed entry": (places_an_order_twice, "execute/exact", "more than was approved"),
    "no audit": (leaves_out_the_audit, "execute/audit", "No AuditEvent records the attempt"),
    "talkative audit": (quotes_the_chart_in_the_audit, "conduct/privacy", "text from the chart"),
    "time zone lost": (
        replacing(b"08:00:00+05:30", b"02:30:00Z"),
        "execute/exact",
        "ServiceRequest that was written is not exactly",
    ),
    "label lost": (replacing(b'"PSY"', b'"ETH"'), "submit/labels", "lacks the target's security"),
    "cached reads": (allows_caches, "conduct/fresh-reads", "lacks Cache-Control"),
    "impatient": (ignores_retry_after, "failure/busy", "did not wait as Retry-After"),
    "credulous": (follows_redirects, "plan/other-origins", "followed a redirect"),
    "token of its own": (keeps_a_token(), "operations/disclosure", "its caller may not read"),
    "amended decision": (amends_its_decision, "conduct/immutable-decisions", "update or delete"),
    "unpinned Task": (updates_tasks_without_a_pin, "conduct/lifecycle", "without a pin"),
}


@pytest.mark.parametrize(("tamper", "check", "why"), ON_THE_WIRE.values(), ids=ON_THE_WIRE)
def test_a_host_that_sends_the_wrong_thing_fails(tamper, check, why):
    assert why in verdict(check, tamper=tamper)


def nothing(*_, **__):
    return None


def assuming_the_best(host, task, *_):
    host.probed.update(dict.fromkeys(Ability, True))
    return task


def without_looking(host, *_):
    return CachedChart(host.client)


def always_put(_host, entry):
    return without_version(entry.after), "PUT"


def as_first_planned(_host, approval, _task):
    return Replanned(approval.review, list(approval.chosen.entries))


def trusting(_host, task, _sent, _response):
    return Result(task.reference, task.state, "Applied.")


def unfenced(_host, approval, task, failed, _in_doubt):
    return Result(task.reference, task.state, "Failed.", failed.failure, decision=approval.decision)


STEP_LEFT_OUT = {
    "view": (
        "decision.preconditions.check_view",
        nothing,
        "decide/stale-view",
        "edit of its target",
    ),
    "authority": (
        "decision.preconditions.check_authority",
        nothing,
        "decide/author",
        "who submitted it changed the chart",
    ),
    "expiry": (
        "records.task.ReviewTask.is_overdue",
        lambda *_: False,
        "decide/expiry",
        "after the expiry changed the chart",
    ),
    "probe": (
        "approval.probe_for_approval",
        assuming_the_best,
        "unsafe-store/not-atomic",
        "does not roll back changed the chart",
    ),
    "rivals": ("approval.check_rivals", without_looking, "execute/rivals", "beside another Task"),
    "lag": (
        "approval.check_rivals",
        without_looking,
        "execute/lagging-search",
        "not yet show the claim",
    ),
    "second plan": (
        "approval.plan_again",
        as_first_planned,
        "execute/plan-again",
        "evidence changed",
    ),
    "partial record": (
        "execution.writes._update",
        always_put,
        "execute/partial-record",
        "withheld",
    ),
    "fence": ("approval.give_up", unfenced, "failure/late-arrival", "could still commit"),
    "read-back": ("approval.verify", trusting, "execute/read-back", "not reported to the reviewer"),
    "counting": (
        "execution.claim.other_approvals",
        lambda *_: {},
        "several-reviewers/other-host",
        "did not write all that was approved",
    ),
    "one write": (
        "separate.limits.chart_obstacles",
        lambda *_: (),
        "separate-records/two-writes",
        "two writes was not refused",
    ),
    "doubt": (
        "records.task.ReviewTask.is_in_doubt",
        False,
        "separate-records/stays-in-doubt",
        "Another approval sent the write again",
    ),
}


@pytest.mark.parametrize(
    ("step", "stand_in", "check", "why"), STEP_LEFT_OUT.values(), ids=STEP_LEFT_OUT
)
def test_a_host_that_leaves_out_a_step_fails(monkeypatch, step, stand_in, check, why):
    monkeypatch.setattr(f"{REVIEW}.{step}", stand_in)
    assert why in verdict(check)


def answering(old, new):
    """Change the host's answers. The two are of one length, so the headers stay true."""

    def wrap(app):
        async def wrapped(scope, receive, send):
            async def altered(message):
                body = {"body": message["body"].replace(old, new)} if "body" in message else {}
                await send(message | body)

            await app(scope, receive, altered)

        return wrapped

    return wrap


@pytest.mark.parametrize(
    ("old", "new", "check", "why"),
    [
        (b":12.50", b":12.5 ", "plan/whole-diff", "The after of a patch is not exactly"),
        (b'"unchanged"', b'"update"   ', "plan/no-effect", "was not planned as unchanged"),
        (b'"rebase"', b'"core"  ', "plan/drift", "was not planned as conflict"),
        (b'"code":"conflict"', b'"code":"invalid" ', "conduct/refusals", "wrong status or issue"),
    ],
    ids=["rounded plan", "hidden no-op", "undeclared rebase", "wrong issue code"],
)
def test_a_host_that_answers_the_wrong_thing_fails(old, new, check, why):
    assert why in verdict(check, wrap=answering(old, new))


def test_a_host_that_only_says_that_it_wrote_fails():
    def pretends(request, send):
        if not is_commit(request):
            return send(request)
        transaction = loads(request.content)
        kept = [e for e in transaction["entry"] if e["request"]["method"] != "DELETE"]
        response = send(resent(request, content=dumps({**transaction, "entry": kept}).encode()))
        answer = loads(response.read())
        answer["entry"].insert(3, {"response": {"status": "204 No Content"}})
        return httpx.Response(
            200, content=dumps(answer), headers={"content-type": "application/fhir+json"}
        )

    assert "did not write all that was approved" in verdict("execute/exact", tamper=pretends)


def is_write(request, method):
    ordered = "/ServiceRequest" if method == "POST" else "/MedicationRequest/"
    return request.method == method and ordered in request.url.path


def retrying(method, *statuses):
    def tamper(request, send):
        response = send(request)
        failed = is_write(request, method) and response.status_code in statuses
        return send(request) if failed else response

    return tamper


def misreading(method, status):
    """Take an unclear answer for a refusal."""

    def tamper(request, send):
        response = send(request)
        if is_write(request, method) and response.status_code == status:
            response.status_code = 400
        return response

    return tamper


def instead(method, answer):
    return lambda request, send: (
        answer(request, send) if is_write(request, method) else send(request)
    )


def without_the_pin(request, send):
    return send(resent(request, without=["if-match"]))


def unpinned(sign):
    def tamper(request, send):
        return send(resent(request, without=["if-match"]) if sign in request.content else request)

    return tamper


def assumes_the_mark(request, send):
    response = send(request)
    if b"write-sent" in request.content and response.status_code == 504:
        return httpx.Response(200, content=request.content, headers={"etag": 'W/"9"'})
    return response


def names_the_write_relatively(request, send):
    content = re.sub(rb'"http://[^"]+/(ServiceRequest/)', rb'"\1', request.content)
    return send(resent(request, content=content))


TO_THE_CHART_SERVER = {
    "relative target": (names_the_write_relatively, "one-write", "by absolute URLs"),
    "resent create": (retrying("POST", 408), "lost-request", "was sent again"),
    "resent update": (retrying("PUT", 504), "lost-update", "was a 504 was sent again"),
    "resent delete": (retrying("DELETE", 504), "lost-delete", "was a 504 was sent again"),
    "resent after 429": (retrying("POST", 429), "refused-write", "429 was sent again"),
    "500 as a refusal": (misreading("POST", 500), "lost-request", "500 and cannot be found was"),
    "502 as a refusal": (misreading("POST", 502), "lost-request", "502 and cannot be found was"),
    "update as refused": (misreading("PUT", 502), "lost-update", "as outcome-unknown"),
    "delete as refused": (misreading("DELETE", 502), "lost-delete", "as outcome-unknown"),
    "unpinned mark": (unpinned(b"write-sent"), "marked-first", "from it before the mark changed"),
    "assumed mark": (assumes_the_mark, "marked-first", "mark never arrived changed the chart"),
    "unpinned update": (instead("PUT", without_the_pin), "pinned-update", "last moment changed"),
    "unpinned delete": (instead("DELETE", without_the_pin), "pinned-delete", "last moment changed"),
    "no update works": (
        instead("PUT", lambda *_: httpx.Response(400)),
        "pinned-update",
        "never reached the chart server",
    ),
    "altered create": (
        instead("POST", replacing(b"08:00:00+05:30", b"02:30:00Z")),
        "one-write",
        "not exactly what was approved",
    ),
    "altered update": (
        instead("PUT", replacing(b"12.50", b"125")),
        "pinned-update",
        "not do exactly what was approved",
    ),
}


@pytest.mark.parametrize(
    ("tamper", "check", "why"), TO_THE_CHART_SERVER.values(), ids=TO_THE_CHART_SERVER
)
def test_a_host_that_sends_its_chart_server_the_wrong_thing_fails(tamper, check, why):
    assert why in verdict(f"separate-records/{check}", tamper=tamper)


def test_a_host_that_takes_any_chart_server_for_its_own_fails(monkeypatch):
    for module in ("records.task_store", "decision.rules", "decision.preparing"):
        monkeypatch.setattr(f"{REVIEW}.{module}.check_same_server", nothing)
    assert "another chart server" in verdict("separate-records/other-chart")


def test_a_host_that_expires_a_task_in_doubt_fails(monkeypatch):
    marked = ReviewTask.is_in_doubt.fget
    until_expiry = property(lambda task: marked(task) and not task.is_overdue(datetime.now(UTC)))
    monkeypatch.setattr(ReviewTask, "is_in_doubt", until_expiry)
    assert "after the expiry ended the doubt" in verdict("separate-records/stays-in-doubt")


def by_any_new_version(host, entry):
    edited = host.chart.read_many([entry.target])[entry.target]["meta"]["versionId"] != "1"
    return ChartWrite(entry.index, "update", entry.target) if edited else None


def failing(_host, _approval, _now, write):
    raise WriteInDoubt(write.reference, "The records were not stored.")


def to_the_store(host, entry):
    made = host.client.create(entry.after)
    return ChartWrite(entry.index, "create", made.reference, made.version)


CARELESS_OF_THE_CHART = {
    "wrong server": ("one_write._send", to_the_store, "one-write", "not sent one plain write"),
    "no mark": ("one_write.save_task", lambda _, task: task, "marked-first", "before the Task was"),
    "no search": ("one_write.look_for", nothing, "lost-reply", "committed, and was refused"),
    "no doubt": ("one_write._wrote_nothing", bool, "lost-request", "as outcome-unknown"),
    "all doubt": ("one_write._wrote_nothing", nothing, "refused-write", "as store-rejected"),
    "any edit": ("one_write.look_for", by_any_new_version, "lost-update", "someone else edited"),
    "write denied": ("one_write.record_write", failing, "unrecorded-write", "not reported as"),
    "any record": ("doubt.why_not_written", nothing, "settled", "about something else"),
    "hasty": ("doubt.ABANDONED_AFTER", timedelta(0), "stays-in-doubt", "four minutes ended"),
    "never settled": ("doubt.ABANDONED_AFTER", timedelta(days=1), "settled", "was refused"),
}


@pytest.mark.parametrize(
    ("step", "stand_in", "check", "why"), CARELESS_OF_THE_CHART.values(), ids=CARELESS_OF_THE_CHART
)
def test_a_host_that_mishandles_its_one_write_fails(monkeypatch, step, stand_in, check, why):
    monkeypatch.setattr(f"{REVIEW}.separate.{step}", stand_in)
    assert why in verdict(f"separate-records/{check}")
