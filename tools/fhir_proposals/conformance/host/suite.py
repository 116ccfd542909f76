"""Run the checks of a Review host, against a Store that the suite keeps."""

import logging
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any

import httpx

from fhir_proposals.conformance.coverage import HOST_ACTORS, make_report
from fhir_proposals.conformance.host.checks import (
    conduct,
    deciding,
    execution,
    failures,
    operations,
    options,
    planning,
    reviewers,
    separate,
    submission,
    unsafe_stores,
)
from fhir_proposals.conformance.host.scene import HostUnderTest, Scene
from fhir_proposals.conformance.host.starting import Starter, await_host, client_for
from fhir_proposals.conformance.host.store import OtherOrigin, WatchedStore
from fhir_proposals.conformance.report import Check, Report
from fhir_proposals.conformance.running import Failed, Skipped, run_checks
from fhir_proposals.conformance.table import DeclaredCheck
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.store.sandbox import running

STORE_PORT = 8790
_AT_ONCE = 3
"""Checks that run side by side, since some only wait. Each can hold up one of the Store's four
threads, and one has to stay free."""

_SCENES = (
    *operations.CHECKS,
    *submission.CHECKS,
    *planning.CHECKS,
    *deciding.CHECKS,
    *execution.CHECKS,
    *failures.CHECKS,
    *options.REBASE,
    *options.GROUPS,
    *reviewers.CHECKS,
    *options.WATCH,
)
_ALL: tuple[DeclaredCheck[Any], ...] = (
    *_SCENES,
    *conduct.CHECKS,
    *unsafe_stores.CHECKS,
    *separate.CHECKS,
)
CRITERIA = tuple(check.criterion for check in _ALL)


def check_host(
    host: str | Starter,
    *,
    with_chart_server: Starter | None = None,
    name: str = "The host",
    strict: bool = False,
    only: Collection[str] = (),
    store_port: int | None = None,
    timeout: float = 30.0,
    wait: float = 60.0,
    notify: Callable[[str], None] = lambda _: None,
    guide: Guide | None = None,
) -> Report:
    """Test a Review host, at each level that it declares.

    `host` is the URL of one that is pointed at `store_port`, or a way to start one on any Store.
    `with_chart_server` starts one with Separate records, for the checks of that level. Those
    wait two minutes longer than `timeout` for each answer, since a host may wait for a search.
    `only` names checks, or parts such as `execute`. `notify` hears how the run is going.
    """
    guide, wanted = guide or bundled(), _selected(only)

    @contextmanager
    def opened(start: str | Starter, *ports: int) -> Iterator[HostUnderTest]:
        store, elsewhere = WatchedStore(guide), OtherOrigin()
        with ExitStack() as stack:
            servers = [stack.enter_context(running(store, port)) for port in ports]
            url = stack.enter_context(
                nullcontext(start) if isinstance(start, str) else start(*servers)
            )
            http = stack.enter_context(client_for(url, timeout))
            session = HostUnderTest(http, store, servers[0], elsewhere, "".join(servers[1:]))
            session.levels = await_host(session, wait, notify)
            yield session

    def on_a_new_host(check: DeclaredCheck[Scene]) -> None:
        if isinstance(host, str):
            raise Skipped(
                "A host may remember its probes, so the suite has to start it: --command."
            )
        with opened(host, 0) as fresh:
            _in_a_scene(check, fresh)

    usual_port = STORE_PORT if isinstance(host, str) else 0
    with (
        _quiet_server(),
        opened(host, usual_port if store_port is None else store_port) as session,
        running(session.elsewhere) as session.elsewhere.url,
    ):
        notify(f"Testing the levels that the host declares: {', '.join(sorted(session.levels))}.")
        checks = _side_by_side([check for check in _SCENES if wanted(check)], session)
        throughout = (check for check in conduct.CHECKS if wanted(check))
        checks += run_checks((c.criterion, partial(_guarded, c.run, session)) for c in throughout)
    restarts = (c for c in unsafe_stores.CHECKS if wanted(c))
    checks += run_checks((c.criterion, partial(on_a_new_host, c)) for c in restarts)
    levels, apart = session.levels | {"core"}, list(filter(wanted, separate.CHECKS))
    if with_chart_server and apart:
        with _quiet_server(), opened(with_chart_server, 0, 0) as session:
            session.http.timeout = httpx.Timeout(timeout, read=timeout + separate.LAG_ALLOWANCE)
            checks += _side_by_side(apart, session)
        levels |= session.levels & {separate.LEVEL}
    else:
        checks += run_checks((check.criterion, _needs_a_chart_server) for check in apart)
    return make_report(
        guide,
        "host",
        name,
        checks,
        strict=strict,
        actors=HOST_ACTORS,
        verdicts={level: _verdict(level, levels, checks) for level in guide.levels},
        levels=levels,
        excused=[check.criterion.id for check in _ALL if check.option not in levels],
    )


def _needs_a_chart_server() -> None:
    raise Skipped("The suite has to start the host with a chart server: --separate-command.")


def _selected(only: Collection[str]) -> Callable[[DeclaredCheck[Any]], bool]:
    def names(check: DeclaredCheck[Any]) -> set[str]:
        return {check.criterion.id, check.criterion.id.partition("/")[0]}

    known = {name for check in _ALL for name in names(check)}
    if unknown := sorted(set(only) - known):
        guess = did_you_mean(unknown[0], known)
        raise CannotRun(f"There is no check {unknown[0]!r}. {guess}".strip())
    return lambda check: not only or not names(check).isdisjoint(only)


def _side_by_side(checks: list[DeclaredCheck[Scene]], session: HostUnderTest) -> list[Check]:
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        started = [(c.criterion, pool.submit(_in_a_scene, c, session).result) for c in checks]
        return list(run_checks(started))
    finally:
        pool.shutdown(cancel_futures=True)


def _in_a_scene(check: DeclaredCheck[Scene], session: HostUnderTest) -> None:
    if check.option not in session.levels | {"core"}:
        raise Skipped("The host does not declare this level.")
    _guarded(check.run, Scene(session))


def _guarded(run: Callable[[Any], None], given: Scene | HostUnderTest) -> None:
    """Run a check, and fail it if a malformed answer or record from the host makes it crash."""
    try:
        run(given)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        lacking = "An answer or a record lacks something that the guide requires."
        raise Failed(lacking, repr(error)) from error


def _verdict(level: str, declared: Collection[str], checks: list[Check]) -> str:
    if level not in declared:
        return "not declared"
    own = {check.criterion.id for check in _ALL if check.option == level}
    results = [check.status for check in checks if check.id in own]
    if "fail" in results:
        return "fail"
    if "pass" not in results:
        return "not tested"
    return "pass" if results.count("pass") == len(own) else "pass, of the checks that were run"


@contextmanager
def _quiet_server() -> Iterator[None]:
    """uvicorn logs an error for each answer that a check cuts short on purpose."""

    def unexpected(record: logging.LogRecord) -> bool:
        return "Content-Length" not in str(record.exc_info and record.exc_info[1])

    logger = logging.getLogger("uvicorn.error")
    logger.addFilter(unexpected)
    try:
        yield
    finally:
        logger.removeFilter(unexpected)
