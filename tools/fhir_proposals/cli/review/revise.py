"""`fhir-proposals revise`."""

from datetime import timedelta
from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option, read_proposal
from fhir_proposals.cli.review import printing, reviewing


@click.command("revise")
@click.argument("ref")
@click.argument("file")
@reviewing.under_policy
@reviewing.author_option
@click.option(
    "--editor",
    metavar="REF",
    help="A reviewer who amended it. They may then approve it, unless policy says otherwise.",
)
@reviewing.expires_option
@reviewing.fork_option
@format_option("text", "json")
def command(
    host: "lifecycle.Host",
    ref: str,
    file: str,
    expires_in: timedelta | None,
    fork_server: str | None,
    output_format: str,
    **people: Any,
) -> None:
    """Replace a waiting or rejected proposal with a new version.

    REF is its Task. Every approval so far becomes void, and the time to expiry starts again.
    """
    expires = None if expires_in is None else host.clock() + expires_in
    with reviewing.forked(fork_server) as fork:
        revised = lifecycle.revise(
            host, ref, read_proposal(file), expires=expires, fork=fork, **people
        )
    printing.print_submitted(revised, "Revised", output_format)
