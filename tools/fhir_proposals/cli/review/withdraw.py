"""`fhir-proposals withdraw`."""

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing


@click.command("withdraw")
@click.argument("ref")
@reviewing.on_server
@click.option("--reason", default="", metavar="TEXT", help="Why, for the record.")
@format_option("text", "json")
def command(host: "lifecycle.Host", ref: str, reason: str, output_format: str) -> None:
    """Take a proposal back, so that it can never run.

    REF is its Task. Exits 1 if it has already been applied.
    """
    printing.finish(lifecycle.withdraw(host, ref, reason), output_format)
