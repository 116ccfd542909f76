"""`fhir-proposals show`."""

import sys

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option, print_json
from fhir_proposals.cli.review import printing, reviewing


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
    host: "lifecycle.Host",
    ref: str,
    reviewer: str | None,
    since: str | None,
    author: str | None,
    fork_server: str | None,
    output_format: str,
) -> None:
    """Show what a proposal would do now, and the hash of that view.

    REF is a Task, or the file of a proposal to review on the spot. Nothing is written to the
    chart. Exits 1 if the proposal is open, and cannot be approved as it stands with this token.
    """
    review = reviewing.opened(host, ref, author, reviewer, since)
    if review.state.is_open:
        with reviewing.forked(fork_server) as fork:
            review = lifecycle.ask_servers(host, review, fork, probe=True)
    approvable = review.ok and not review.history.overdue
    if output_format == "html":
        click.echo(review.html(), nl=False)
    elif output_format == "json":
        print_json(review.json())
    else:
        click.echo(printing.view_text(review, sys.stdout))
        if approvable and (review.task is None or review.task.awaits_decision):
            authored = ("--author", author) if author else ()
            words = (ref, "--reviewer", reviewer or "REF", *authored)
            printing.say(f"\nTo decide:\n{printing.suggestion('approve', *words)}")
            printing.say(printing.suggestion("reject", *words))
    sys.exit(1 if review.state.is_open and not approvable else 0)
