"""`fhir-proposals settle`."""

from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing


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
    host: "lifecycle.Host",
    ref: str,
    reviewer: str,
    qualifications: tuple[str, ...],
    output_format: str,
    **finding: Any,
) -> None:
    """Say what became of a write that got no answer, with --records.

    REF is the Task. Nothing is sent to the chart. What was not written goes back to review.
    """
    if finding["written"] is None:
        raise click.UsageError("Check the chart, and give --written or --not-written.")
    person = lifecycle.Reviewer(reviewer, qualifications)
    printing.finish(lifecycle.settle(host, ref, person, **finding), output_format)
