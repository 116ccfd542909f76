"""`fhir-proposals reject`."""

from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import confirming, printing, reviewing


@click.command("reject")
@click.argument("ref")
@reviewing.under_policy
@confirming.decision_options(required=True, approving=False)
@click.option(
    "--reason",
    metavar="CODE",
    help="Such as incorrect-content, duplicate or other. Leave it out to see them all.",
)
@click.option("--comment", default="", metavar="TEXT", help="What its author should know.")
@reviewing.author_option
@format_option("text", "json")
def command(
    host: "lifecycle.Host",
    ref: str,
    reason: str | None,
    comment: str,
    author: str | None,
    output_format: str,
    **options: Any,
) -> None:
    """Reject a proposal, with a coded reason.

    REF is a Task, or the file of a proposal to review on the spot. Its author may revise it.
    """
    deciding = confirming.Deciding(**options)
    reasons = host.guide.codes("rejection-reason")
    if reason is None and not confirming.at_terminal():
        raise click.UsageError(f"Give --reason, one of: {', '.join(reasons)}.")
    review, shown_at = reviewing.opened(host, ref, author, deciding.reviewer), deciding.shown_at
    if reason is None:
        shown_at = confirming.display(host, review)
        printing.say("\nWhy are you rejecting it?")
        for number, display in enumerate(reasons.values(), 1):
            printing.say(f"  {number:>2}. {display}")
        choice = click.prompt("Number", type=click.IntRange(1, len(reasons)), err=True)
        reason = list(reasons)[choice - 1]
        default = None if reason == "other" else ""
        question = "Comment for its author"
        comment = comment or click.prompt(question, default=default, show_default=False, err=True)
    result = lifecycle.reject(
        host,
        review,
        deciding.person(),
        reason=reason,
        comment=comment,
        view=deciding.view,
        shown_at=shown_at,
    )
    printing.finish(result, output_format)
