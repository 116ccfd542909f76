"""`fhir-proposals stats`."""

from datetime import timedelta
from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option, print_json
from fhir_proposals.cli.review import printing, reviewing
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import printable


@click.command("stats")
@reviewing.on_server
@click.option("--last", type=reviewing.Span(), help="Only decisions this recent, such as 30d.")
@click.option(
    "--rejections",
    is_flag=True,
    help="Print each rejection with its proposal instead, as NDJSON. This holds patient data.",
)
@format_option("text", "json")
def command(
    host: "lifecycle.Host", last: timedelta | None, rejections: bool, output_format: str
) -> None:
    """Report each reviewer's approval rate, time to decide, and canaries."""
    since = None if last is None else host.clock() - last
    if rejections:
        for rejection in lifecycle.rejections(host, since=since):
            click.echo(dumps(rejection))
        return
    stats = lifecycle.stats(host, since=since)
    if output_format == "text":
        _print(stats)
        return
    print_json(
        {
            "reviewers": {name: _figures(tally) for name, tally in stats.reviewers.items()},
            "overall": _figures(stats.overall),
            "states": stats.states,
            "reasons": stats.reasons,
            "canariesSeeded": stats.canaries_seeded,
        }
    )


def _figures(tally: "lifecycle.Tally") -> dict[str, Any]:
    return {
        "approved": tally.approved,
        "rejected": tally.rejected,
        "approvalRate": tally.approval_rate,
        "synchronous": tally.synchronous,
        "medianSecondsLooking": tally.seconds_looking,
        "medianSecondsWaiting": tally.seconds_waiting,
        "canariesCaught": tally.canaries_caught,
        "canariesMissed": tally.canaries_missed,
    }


def _print(stats: "lifecycle.Stats") -> None:
    if stats.reviewers:
        headings = ("Reviewer", "Approved", "Rejected", "Rate", "Looked", "Waited", "Canaries")
        tallies = [*stats.reviewers.items(), ("All", stats.overall)]
        printing.print_table(headings, [(name, *_cells(tally)) for name, tally in tallies])
        click.echo("\nLooked is the median time from view to decision, and Waited from submission.")
    else:
        click.echo("No decisions yet.")
    counts = {
        "Tasks": ", ".join(f"{count} {state}" for state, count in stats.states.items()),
        "Decided synchronously": stats.overall.synchronous,
        "Rejected as": ", ".join(f"{reason} ({n})" for reason, n in stats.reasons.items()),
        "Canaries seeded": stats.canaries_seeded,
    }
    for label, text in counts.items():
        if text:
            click.echo(printable(f"{label}: {text}"))


def _cells(tally: "lifecycle.Tally") -> tuple[str, ...]:
    times = (tally.seconds_looking, tally.seconds_waiting)
    canaries = tally.canaries_caught + tally.canaries_missed
    return (
        str(tally.approved),
        str(tally.rejected),
        "-" if tally.approval_rate is None else f"{tally.approval_rate:.0%}",
        *("-" if seconds is None else printing.span(seconds) for seconds in times),
        f"caught {tally.canaries_caught} of {canaries}" if canaries else "-",
    )
