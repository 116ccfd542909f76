"""`fhir-proposals settle`."""

from typing import TYPE_CHECKING

import click

from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing

if TYPE_CHECKING:
    from fhir_proposals.review import Host


@click.command("settle")
@click.argument("ref")
@reviewing.under_policy
@click.option("--reviewer", metavar="REF", required=True, help="Who has checked the chart.")
@click.option(
    "--qualification", "qualifications", multiple=True, metavar="NAME", help="As for `approve`."
)
@click.option("--written/--not-written", default=None, help="Whether the change is in the chart.")
@click.option("--target", metavar="REF", help="The new record, if one was written.")
@click.option("--comment", metavar="TEXT", required=True, help="What they checked.")
@format_option("text", "json")
def command(
    host: "Host",
    ref: str,
    reviewer: str,
    qualifications: tuple[str, ...],
    written: bool | None,
    target: str | None,
    comment: str,
    output_format: str,
) -> None:
    """Say what became of a write that got no answer, with --records.

    REF is the Task. Nothing is sent to the chart. What was not written goes back to review.
    """
    from fhir_proposals.review import Reviewer, settle

    if written is None:
        raise click.UsageError("Check the chart, and give --written or --not-written.")
    person = Reviewer(reviewer, qualifications)
    result = settle(host, ref, person, written=written, comment=comment, target=target)
    printing.finish(result, output_format)
