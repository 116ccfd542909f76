"""`fhir-proposals approve`."""

from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import reviewing
from fhir_proposals.cli.review.confirming import Deciding, approve_as_asked, decision_options


@click.command("approve")
@click.argument("ref")
@reviewing.under_policy
@decision_options(required=True, approving=True)
@reviewing.author_option
@reviewing.fork_option
@format_option("text", "json")
def command(
    host: "lifecycle.Host", ref: str, author: str | None, output_format: str, **deciding: Any
) -> None:
    """Show a proposal, ask, and apply it under the reviewer's token.

    REF is a Task, or the file of a proposal to review on the spot. Without a terminal, pass the
    hash that `show` gave. Exits 1 if it was declined, refused, or returned to review.
    """
    review = reviewing.opened(host, ref, author, deciding["reviewer"])
    approve_as_asked(host, review, ref, Deciding(**deciding), output_format)
