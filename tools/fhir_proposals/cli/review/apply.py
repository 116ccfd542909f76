"""`fhir-proposals apply`."""

from typing import Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import format_option
from fhir_proposals.cli.review import printing, reviewing
from fhir_proposals.cli.review.confirming import Deciding, approve_as_asked, decision_options
from fhir_proposals.fhir.errors import CannotRun


@click.command("apply")
@click.argument("ref")
@reviewing.under_policy
@decision_options(required=False, approving=True)
@format_option("text", "json")
def command(host: "lifecycle.Host", ref: str, output_format: str, **options: Any) -> None:
    """Finish an approval that was interrupted. It never applies twice.

    REF is the Task. If the changes were saved, this
    completes the records. If not, it makes sure that they cannot be, and asks --reviewer again.
    Exits 1 if the proposal has not been applied.
    """
    from fhir_proposals.review.execution.recovery import groups_last_approved

    deciding = Deciding(**options)
    result = lifecycle.reconcile(host, ref)
    if not result.state.is_open:
        printing.finish(result, output_format, ok=result.applied)
    if deciding.reviewer is None:
        again = printing.suggestion("apply", result.reference, "--reviewer", "REF")
        printing.say(f"It runs only when a reviewer confirms it:\n{again}")
        printing.finish(result, output_format, ok=False)
    printing.say(result.message)
    review = lifecycle.open_review(host, ref, reviewer=deciding.reviewer)
    if not deciding.groups and (groups := groups_last_approved(review)):
        raise CannotRun(
            "The interrupted approval was of only part of this proposal. Say which groups to "
            f"run; the same again would be: {' '.join(f'--group {name}' for name in groups)}"
        )
    approve_as_asked(host, review, ref, deciding, output_format)
