"""`fhir-proposals revise`."""

from datetime import timedelta
from typing import TYPE_CHECKING

import click

from fhir_proposals.cli.options import format_option, read_proposal
from fhir_proposals.cli.review import printing, reviewing

if TYPE_CHECKING:
    from fhir_proposals.review import Host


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
    host: "Host",
    ref: str,
    file: str,
    author: str | None,
    editor: str | None,
    expires_in: timedelta | None,
    fork_server: str | None,
    output_format: str,
) -> None:
    """Replace a waiting or rejected proposal with a new version.

    REF is its Task. Every approval so far becomes void, and the time to expiry starts again.
    """
    from fhir_proposals.review import revise

    expires = None if expires_in is None else host.clock() + expires_in
    with reviewing.forked(fork_server) as fork:
        revised = revise(
            host, ref, read_proposal(file), author=author, editor=editor, expires=expires, fork=fork
        )
    printing.print_submitted(revised, "Revised", output_format)
