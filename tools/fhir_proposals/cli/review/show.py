"""`fhir-proposals show`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing
from fhir_proposals.fhir.text import visible
from fhir_proposals.review.records.states import ProposalState

if TYPE_CHECKING:
    from fhir_proposals.review import Host, Review
    from fhir_proposals.review.records.decisions import Decision


@click.command("show")
@click.argument("ref")
@reviewing.under_policy
@click.option(
    "--reviewer", metavar="REF", help="Show what was revised since this person last decided on it."
)
@click.option("--since", metavar="VERSION", help="Show what was revised since this version.")
@reviewing.author_option
@reviewing.fork_option
@format_option("text", "json", "html")
def command(
    host: "Host",
    ref: str,
    reviewer: str | None,
    since: str | None,
    author: str | None,
    fork_server: str | None,
    output_format: str,
) -> None:
    """Show what a proposal would do now, and the hash of that view.

    REF is a Task, or the file of a proposal to review on the spot. Nothing is written. Exits 1
    if the proposal is open and cannot be approved as it stands.
    """
    from fhir_proposals.review import ask_servers
    from fhir_proposals.review.decision.history import revised_since
    from fhir_proposals.review.records.decisions import decisions_on

    review = reviewing.opened(host, ref, author)
    is_open = review.state.is_open
    if is_open:
        with reviewing.forked(fork_server) as fork:
            review = ask_servers(host, review, fork)
    revision = revised_since(host, review, reviewer and host.local(reviewer), since)
    marker = review.marker
    approvable = review.ok and not (marker and marker.is_overdue(host.clock()))
    decisions = (
        decisions_on(host, marker.reference if marker.is_task else marker.focus) if marker else []
    )

    if output_format == "html":
        click.echo(review.html(), nl=False)
    elif output_format == "json":
        printing.print_json({**review.json(), **_record(review, decisions, revision)})
    else:
        for line in _heading(host, review, decisions, revision):
            click.echo(visible(line))
        click.echo(printing.view_text(review, sys.stdout))
        if approvable and review.state.is_waiting:
            words = (
                ref,
                "--reviewer",
                reviewer or "REF",
                *(("--author", author) if author else ()),
            )
            printing.say(f"\nTo decide:\n{printing.suggestion('approve', *words)}")
            printing.say(printing.suggestion("reject", *words))
    sys.exit(1 if is_open and not approvable else 0)


def _heading(
    host: "Host",
    review: "Review",
    decisions: list["Decision"],
    revision: tuple[str, list[str]] | None,
) -> Iterator[str]:
    from fhir_proposals.review.execution.verification import outcome_issues
    from fhir_proposals.review.records.elements import pointed_at

    marker, stored = review.marker, review.stored
    if marker is None or stored is None:
        return
    yield f"{marker.reference}: {review.state.replace('-', ' ')}, version {stored.version}"
    if review.expires and review.state.is_open:
        word = "Expires" if review.expires > host.clock() else "Expired"
        yield f"  {word} {printing.when(review.expires)}"
    if owner := pointed_at(marker.resource, "owner"):
        yield f"  Assigned to {owner}"
    for decision in decisions:
        counted = decision.reference in marker.decisions
        yield f"  {_decided(host, decision, counted, stored.version)}"
    if review.state is ProposalState.WITHDRAWN and (
        why := marker.resource.get("statusReason", {}).get("text")
    ):
        yield f"  Withdrawn: {why}"
    applied = review.state.is_applied
    for issue in outcome_issues(marker):
        yield f"  {'Read back' if applied else 'The last attempt failed'}: {issue.message}"
    if revision:
        yield ""
        yield f"Revised since version {revision[0]}:"
        yield from (f"  {line}" for line in revision[1] or ["Nothing differs."])
    if applied:
        yield ""
        yield "Below is what was proposed, against the chart as its author read it."
    yield ""


def _decided(host: "Host", decision: "Decision", counted: bool, version: str) -> str:
    verdict = "Approved" if decision.approved else "Rejected"
    line = f"{verdict} by {decision.reviewer}, {printing.when(decision.decided)}"
    if decision.version != version:
        line += f" (version {decision.version})"
    elif not counted:
        line += " (never took effect)"
    why = [host.guide.codes("rejection-reason").get(decision.reason), decision.comment]
    return ": ".join(filter(None, [line, ". ".join(filter(None, why))]))


def _record(
    review: "Review", decisions: list["Decision"], revision: tuple[str, list[str]] | None
) -> dict[str, Any]:
    from fhir_proposals.review.execution.verification import outcome_issues
    from fhir_proposals.review.records.elements import instant

    stored, marker = review.stored, review.marker
    return {
        "task": review.reference,
        "state": review.state,
        "proposal": stored and stored.reference,
        "version": stored and stored.version,
        "expires": review.expires and instant(review.expires),
        "authors": review.authors,
        "decisions": [
            {
                "decision": decision.reference,
                "reviewer": decision.reviewer,
                "approved": decision.approved,
                "version": decision.version,
                "decided": instant(decision.decided),
                "reason": decision.reason or None,
                "comment": decision.comment or None,
            }
            for decision in decisions
        ],
        "lastFailure": [issue.message for issue in (outcome_issues(marker) if marker else ())],
        "revision": revision and {"since": revision[0], "changes": revision[1]},
    }
