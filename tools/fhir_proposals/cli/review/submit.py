"""`fhir-proposals submit`."""

from datetime import timedelta
from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option, read_proposal
from fhir_proposals.cli.review import printing, reviewing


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
    host: "lifecycle.Host",
    file: str,
    expires_in: timedelta | None,
    fork_server: str | None,
    output_format: str,
    **options: Any,
) -> None:
    """Check a proposal, store it unexecuted, and queue it for review.

    Submitting the same proposal twice adds nothing. Exits 1, and stores nothing, if no reviewer
    could approve it.
    """
    expires = None if expires_in is None else host.clock() + expires_in
    with reviewing.forked(fork_server) as fork:
        submitted = lifecycle.submit(
            host, read_proposal(file), expires=expires, fork=fork, **options
        )
    printing.print_submitted(submitted, "Submitted as", output_format)
