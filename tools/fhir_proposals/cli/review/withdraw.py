"""`fhir-proposals withdraw`."""

from typing import TYPE_CHECKING

import click

from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing

if TYPE_CHECKING:
    from fhir_proposals.review import Host


@click.command("withdraw")
@click.argument("ref")
@reviewing.on_server
@click.option("--reason", default="", metavar="TEXT", help="Why, for the record.")
@format_option("text", "json")
def command(host: "Host", ref: str, reason: str, output_format: str) -> None:
    """Take a proposal back, so that it can never run.

    REF is its Task. Exits 1 if it has already been applied.
    """
    from fhir_proposals.review import withdraw

    printing.finish(withdraw(host, ref, reason), output_format)
