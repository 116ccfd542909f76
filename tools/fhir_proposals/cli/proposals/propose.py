"""`fhir-proposals propose`."""

from typing import Any

import click

from fhir_proposals.cli.options import (
    chart_option,
    ig_option,
    open_source,
    print_json,
    server_option,
)


@click.command("propose")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@chart_option
@server_option(required=False)
@click.option(
    "--target",
    multiple=True,
    metavar="TYPE/ID/_history/N",
    help="The record and version that a patch is for. Give one for each patch, in order.",
)
@click.option(
    "--pin-current",
    is_flag=True,
    help="Take an edit that names no version to be of the current one.",
)
@click.option(
    "--suggestion", metavar="NUMBER_LABEL_OR_UUID", help="Which CDS Hooks suggestion to take."
)
@click.option("--author", metavar="REFERENCE", help="Who or what wrote the changes.")
@click.option("--reason", metavar="TEXT", help="Why they are proposed.")
@click.option(
    "--evidence", multiple=True, metavar="REFERENCE", help="What they rest on. May be repeated."
)
@click.option("--replaces", metavar="REFERENCE", help="A stored proposal that this supersedes.")
@click.option(
    "--ai", is_flag=True, help="Label the proposal, and what it creates, as made with AI."
)
@click.option(
    "--seed", metavar="TEXT", help="Make the uuids repeatable. Use one for each proposal."
)
@ig_option
def command(
    files: tuple[str, ...],
    chart: str | None,
    server: str | None,
    igs: tuple[str, ...],
    **options: Any,
) -> None:
    """Make a proposal from resources, patches, Bundles or CDS Hooks cards.

    A FILE holds a new or an edited resource, a JSON Patch, a FHIRPath Patch, a transaction or
    batch, or a CDS Hooks response, card or suggestion. `-` is standard input. The proposal is
    printed, and nothing is written. Exits 1 if the input cannot become one.
    """
    from fhir_proposals.fhir.text import visible
    from fhir_proposals.proposal.conversion import propose

    def notify(note: str) -> None:
        click.echo(f"note: {visible(note)}", err=True)

    with open_source(chart, server) as source:
        proposal = propose(files, source, definitions=igs, notify=notify, **options)
    print_json(proposal)
