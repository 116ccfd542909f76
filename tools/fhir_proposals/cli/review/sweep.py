"""`fhir-proposals sweep`."""

import json
import signal
import sys
import threading
from collections import Counter
from datetime import timedelta
from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option, print_json
from fhir_proposals.cli.review import printing, reviewing
from fhir_proposals.cli.review.reviewing import Span
from fhir_proposals.fhir.text import printable

_WORDS = {
    "expired": "expired",
    "flagged": "flagged for its author",
    "cleared": "no longer flagged",
    "returned": "returned to review",
    "applied": "found to be applied",
    "error": "could not be checked",
    "unchanged": "left as it was",
}


@click.command("sweep")
@reviewing.under_policy
@click.option(
    "--grace",
    type=Span(),
    default="10m",
    show_default=True,
    help="Take an execution that has not finished after this long as interrupted.",
)
@click.option("--watch", is_flag=True, help="Keep sweeping whatever changes, until interrupted.")
@click.option("--poll", is_flag=True, help="Watch by polling, even if there are Subscriptions.")
@click.option(
    "--interval", type=Span(), default="30s", show_default=True, help="Time between polls."
)
@click.option(
    "--debounce",
    type=Span(),
    default="5s",
    show_default=True,
    help="Wait until a patient's chart has been quiet for this long.",
)
@click.option(
    "--endpoint",
    metavar="URL",
    help="Where a remote server can notify the watcher: your proxy to --port.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The loopback port to be notified on.  [default: any free one]",
)
@format_option("text", "json")
def command(
    host: "lifecycle.Host", grace: timedelta, watch: bool, output_format: str, **how: Any
) -> None:
    """Expire old proposals, and flag those whose grounds have moved.

    It also returns interrupted executions to review, and never executes anything. What it prints
    holds no patient data. Exits 1 if a review could not be checked.
    """
    if watch:
        _watch(host, grace, output_format, **how)
        return
    swept = lifecycle.sweep(host, grace=grace)
    if output_format == "json":
        print_json([_row(item) for item in swept])
    else:
        for item in swept:
            if item.action != "unchanged":
                click.echo(_line(item))
        counts: Counter[str] = Counter(item.action for item in swept)
        tally = [f"{counts[action]} {action}" for action in _WORDS if counts[action]]
        printing.say(f"Swept: {', '.join(tally)}." if swept else "No review is open.")
    sys.exit(1 if any(item.action == "error" for item in swept) else 0)


def _watch(
    host: "lifecycle.Host",
    grace: timedelta,
    output_format: str,
    *,
    poll: bool,
    interval: timedelta,
    debounce: timedelta,
    endpoint: str | None,
    port: int,
) -> None:
    if endpoint and not port:
        raise click.UsageError("--endpoint needs the --port that it forwards to.")
    if not interval:
        raise click.UsageError("--interval must be more than 0s.")

    def report(item: "lifecycle.Swept") -> None:
        as_json = json.dumps({"time": host.now(), **_row(item)})
        click.echo(as_json if output_format == "json" else f"{host.now()}  {_line(item)}")

    # Either signal ends the watch in good order, so that its Subscriptions are deleted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        lifecycle.watch(
            host,
            report,
            stop=threading.Event(),
            say=printing.say,
            subscribe=not poll,
            endpoint=endpoint,
            port=port,
            interval=interval.total_seconds(),
            debounce=debounce.total_seconds(),
            grace=grace,
        )
    except KeyboardInterrupt:
        printing.say("Stopped.")


def _row(item: "lifecycle.Swept") -> dict[str, str]:
    return {"task": item.reference, "action": item.action, "detail": item.detail}


def _line(item: "lifecycle.Swept") -> str:
    return printable(f"{item.reference}  {_WORDS[item.action]}{item.detail and ': '}{item.detail}")
