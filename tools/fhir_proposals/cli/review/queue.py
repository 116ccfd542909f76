"""`fhir-proposals queue`."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option, print_json
from fhir_proposals.cli.review import printing, reviewing
from fhir_proposals.fhir.text import printable


@click.command("queue")
@reviewing.on_server
@click.option("--patient", metavar="REF", help="Only this patient's.")
@click.option("--owner", metavar="REF", help="Only those assigned to this person or team.")
@click.option("--author", metavar="REF", help="Only those that this author submitted.")
@click.option(
    "--state",
    "states",
    multiple=True,
    metavar="STATE",
    help='Such as rejected or applied, or "all". May be repeated.  [default: all that are open]',
)
@click.option("--flagged", is_flag=True, help="Only those whose grounds `sweep` found had moved.")
@format_option("text", "json")
def command(
    host: "lifecycle.Host", states: tuple[str, ...], output_format: str, **filters: Any
) -> None:
    """List the reviews: the highest risk first, then the soonest to expire."""
    from fhir_proposals.review.records.elements import instant
    from fhir_proposals.review.records.states import OPEN

    wanted = host.guide.lifecycle.states if "all" in states else states or OPEN
    items = lifecycle.queue(host, states=wanted, **filters)
    if output_format == "json":
        rows = (asdict(item).items() for item in items)
        print_json(
            [{k: instant(v) if isinstance(v, datetime) else v for k, v in row} for row in rows]
        )
        return
    now = host.clock()
    blocks = ["\n".join(_lines(item, now)) for item in items]
    if blocks:
        click.echo("\n\n".join(blocks))
    else:
        narrowed = states or any(filters.values())
        printing.say("No review matches." if narrowed else "Nothing is waiting for review.")


def _lines(item: "lifecycle.QueueItem", now: datetime) -> list[str]:
    facts = [item.state.replace("-", " "), f"{item.risk} risk" if item.risk else ""]
    facts += ["its write is in doubt"] * item.in_doubt
    if item.state.is_open and item.expires:
        left = (item.expires - now).total_seconds()
        facts.append(f"expires in {printing.span(left)}" if left > 0 else "past its expiry")
    patient = f"{item.patient_name} ({item.patient})" if item.patient_name else item.patient
    needed = f" ({len(item.approvals)} of {item.reviewers})" if item.reviewers > 1 else ""
    approved = [f"Approved by {', '.join(item.approvals)}{needed}"] if item.approvals else []
    people = [("For", patient), ("from", item.author), ("assigned to", item.owner)]
    return [
        printable(f"{item.task}  {', '.join(filter(None, facts))}"),
        printing.hanging("  ", ", ".join(f"{word} {name}" for word, name in people if name)),
        printing.hanging("  ", item.summary),
        *(printing.hanging("  ", line) for line in approved),
        *(printing.hanging("  ! ", flag) for flag in item.flags),
    ]
