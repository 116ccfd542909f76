"""`fhir-proposals assign`."""

from typing import TYPE_CHECKING

import click

from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing

if TYPE_CHECKING:
    from fhir_proposals.review import Host


@click.command("assign")
@click.argument("ref")
@click.argument("owner")
@reviewing.on_server
@format_option("text", "json")
def command(host: "Host", ref: str, owner: str, output_format: str) -> None:
    """Hand a review to a person or a team.

    REF is its Task, and OWNER a reference such as Practitioner/123, or "nobody". This routes the
    work, and gives nobody the right to approve.
    """
    from fhir_proposals.review import assign

    printing.finish(assign(host, ref, None if owner == "nobody" else owner), output_format)
