"""`fhir-proposals submit`."""

from datetime import timedelta
from typing import TYPE_CHECKING

import click

from fhir_proposals.cli.options import format_option, read_proposal
from fhir_proposals.cli.review import printing, reviewing

if TYPE_CHECKING:
    from fhir_proposals.review import Host


@click.command("submit")
@click.argument("file")
@reviewing.under_policy
@reviewing.author_option
@click.option("--owner", metavar="REF", help="Assign the review to a person or a team.")
@reviewing.expires_option
@reviewing.fork_option
@click.option(
    "--canary",
    metavar="FAULT",
    help="Seed it as a test of the reviewers, saying what is wrong with it. It never executes.",
)
@click.option(
    "--confirm-synthetic",
    is_flag=True,
    help="Confirm that the server holds only synthetic data, as --canary requires.",
)
@format_option("text", "json")
def command(
    host: "Host",
    file: str,
    author: str | None,
    owner: str | None,
    expires_in: timedelta | None,
    fork_server: str | None,
    canary: str | None,
    confirm_synthetic: bool,
    output_format: str,
) -> None:
    """Check a proposal, store it unexecuted, and queue it for review.

    Submitting the same proposal twice adds nothing. Exits 1, and stores nothing, if no reviewer
    could approve it.
    """
    from fhir_proposals.review import submit

    with reviewing.forked(fork_server) as fork:
        submitted = submit(
            host,
            read_proposal(file),
            author=author,
            owner=owner,
            expires=None if expires_in is None else host.clock() + expires_in,
            fork=fork,
            canary=canary,
            confirm_synthetic=confirm_synthetic,
        )
    printing.print_submitted(submitted, "Submitted as", output_format)
