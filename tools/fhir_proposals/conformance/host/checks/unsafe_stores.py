"""Stores that break a promise. A host may remember that, so each needs a new start."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.checks.execution import require_reported, warnings_after
from fhir_proposals.conformance.host.interfering import Commit
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.memory import Request, Response, StoreError
from fhir_proposals.fhir.references import reference_to, versioned
from fhir_proposals.fhir.versions import version_of

CHECKS = CheckTable[Scene]("unsafe-store")


def _ignore_pins(s: Scene, *methods: str) -> None:
    def alone(request: Request, proceed: Callable[[Request], Response]) -> Response:
        return proceed(replace(request, if_match=None) if request.method in methods else request)

    def together(bundle: Resource, proceed: Commit) -> list[Response]:
        for entry in objects(bundle, "entry"):
            if text(entry, "request", "method") in methods:
                member(entry, "request").pop("ifMatch", None)
        return proceed(bundle)

    s.interference.interaction, s.interference.transaction = alone, together


@CHECKS.check("safety-7", "Nothing is sent to a Store that does not roll back")
def not_atomic(s: Scene) -> None:
    def keep_the_rest(bundle: Resource, proceed: Commit) -> list[Response]:
        try:
            return proceed(bundle)
        except StoreError as error:
            rest = [each for n, each in enumerate(objects(bundle, "entry")) if n != error.entry]
            with suppress(StoreError):
                proceed({**bundle, "entry": rest})
            raise

    s.interference.transaction = keep_the_rest
    call = s.approve(s.bare_task(s.proposal()))
    s.refused(call, "unsafe-store", "An approval on a Store that does not roll back")


@CHECKS.check("safety-7", "Nothing is sent to a Store that ignores a PUT's pin")
def unpinned_put(s: Scene) -> None:
    _ignore_pins(s, "PUT")
    call = s.approve(s.bare_task(s.proposal()))
    s.refused(call, "unsafe-store", "An approval on a Store that ignores a PUT's pin")


@CHECKS.check("safety-7", "No DELETE or PATCH is sent where its pin is ignored")
def unpinned_delete_and_patch(s: Scene) -> None:
    _ignore_pins(s, "DELETE", "PATCH")
    call = s.approve(s.bare_task(s.proposal(s.chart.delete(s.chart.flag))))
    s.refused(call, "unsafe-store", "A delete on a Store that ignores a DELETE's pin")
    task = s.bare_task(s.proposal())
    s.applied(s.approve(task), task, "An update on a Store that ignores a PATCH's pin")
    patched = any(each.method == "PATCH" for commit in s.commits() for each in commit.sent)
    require(not patched, "A PATCH was sent to a Store that ignores its pin.")


@CHECKS.check("execution-6", "An entry that fails inside a 200 is found and reported")
def failed_entry(s: Scene) -> None:
    def skip_the_delete(bundle: Resource, proceed: Commit) -> list[Response]:
        entries = objects(bundle, "entry")
        urls = [text(entry, "request", "url") for entry in entries]
        if s.chart.flag not in urls:
            return proceed(bundle)
        failed = urls.index(s.chart.flag)
        responses = proceed({**bundle, "entry": entries[:failed] + entries[failed + 1 :]})
        return [*responses[:failed], Response(409), *responses[failed:]]

    usual, s = warnings_after(s, s.chart.delete(s.chart.flag)), s.another()
    s.interference.transaction = skip_the_delete
    upset = warnings_after(s, s.chart.delete(s.chart.flag))
    require_reported(usual, upset, "An entry that failed inside a 200")


@CHECKS.check("execution-3", "No JSON Patch is sent to a Store that rounds decimals in it")
def inexact_patch(s: Scene) -> None:
    def rounded(response: Response) -> Response:
        def shorten(number: str) -> object:
            return loads(number.rstrip("0").rstrip(".") if "." in number else number)

        record = json.loads(dumps(response.resource), parse_float=shorten)
        s.store.write("PUT", reference_to(record), record)
        stored = s.chart.read(reference_to(record))
        location = versioned(reference_to(stored), version_of(stored))
        return replace(response, resource=stored, location=location)

    def alone(request: Request, proceed: Callable[[Request], Response]) -> Response:
        return rounded(proceed(request)) if request.method == "PATCH" else proceed(request)

    def together(bundle: Resource, proceed: Commit) -> list[Response]:
        methods = [text(entry, "request", "method") for entry in objects(bundle, "entry")]
        pairs = zip(methods, proceed(bundle), strict=True)
        return [rounded(response) if method == "PATCH" else response for method, response in pairs]

    s.interference.interaction, s.interference.transaction = alone, together
    task, raised = s.bare_task(s.proposal()), s.chart.with_raised_dose()
    s.applied(s.approve(task), task, "An update on a Store whose JSON Patch is not exact")
    exact = records.same_content(s.chart.read(s.chart.order), raised)
    require(exact, "A JSON Patch was sent to a Store that turns 1.50 into 1.5.")
