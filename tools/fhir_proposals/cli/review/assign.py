"""`fhir-proposals assign`."""

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing


@click.command("assign")
@click.argument("ref")
@click.argument("owner")
@reviewing.on_server
@format_option("text", "json")
def command(host: "lifecycle.Host", ref: str, owner: str, output_format: str) -> None:
    """Hand a review to a person or a team.

    REF is its Task, and OWNER a reference such as Practitioner/123, or "nobody". This routes the
    work, and gives nobody the right to approve.
    """
    printing.finish(
        lifecycle.assign(host, ref, None if owner == "nobody" else owner), output_format
    )
