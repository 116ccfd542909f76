"""`fhir-proposals plan`."""

import sys

import click

from fhir_proposals.cli.options import (
    chart_option,
    format_option,
    ig_option,
    open_source,
    policy_option,
    print_json,
    profile_option,
    read_proposal,
    server_option,
    takes_color,
    terminology,
    tx_option,
    width_of,
)


@click.command("plan")
@click.argument("proposal")
@chart_option
@server_option(required=False)
@policy_option
@profile_option
@ig_option
@tx_option
@format_option("text", "json", "html", "cds-hooks")
def command(
    proposal: str,
    chart: str | None,
    server: str | None,
    policy: str | None,
    profiles: tuple[str, ...],
    igs: tuple[str, ...],
    tx: str | None,
    output_format: str,
) -> None:
    """Show exactly what a proposal would do, and write nothing.

    Exits 1 if any of it is invalid, denied by policy, or in conflict with the chart.
    """
    from fhir_proposals.proposal.planner import plan
    from fhir_proposals.proposal.policy import open_policy
    from fhir_proposals.proposal.validation.loading import load_profiles
    from fhir_proposals.proposal.view import build_view, render_html, render_json, render_text

    rules = open_policy(policy)
    definitions, urls = load_profiles(profiles, igs)
    bundle = read_proposal(proposal)
    with open_source(chart, server) as source:
        planned = plan(
            bundle,
            source,
            rules,
            profiles=urls,
            definitions=definitions,
            terminology=terminology(tx or rules.terminology),
        )

    if output_format == "cds-hooks":
        from fhir_proposals.proposal.conversion.cds_hooks import to_suggestion

        print_json(to_suggestion(planned))
        return
    view = build_view(planned)
    if output_format == "json":
        print_json(render_json(view))
    elif output_format == "html":
        click.echo(render_html(view), nl=False)
    else:
        click.echo(render_text(view, color=takes_color(sys.stdout), width=width_of(sys.stdout)))
    sys.exit(0 if planned.ok else 1)
