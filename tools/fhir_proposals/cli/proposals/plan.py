"""`fhir-proposals plan`."""

import os
import shutil
import sys

import click

from fhir_proposals.cli.options import (
    chart_option,
    format_option,
    ig_option,
    open_source,
    read_proposal,
    server_option,
    terminology,
    tx_option,
)


@click.command("plan")
@click.argument("proposal")
@chart_option
@server_option(required=False)
@click.option("--policy", metavar="FILE", help="A policy file.  [default: the starter policy]")
@click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="ID_URL_OR_FILE",
    help="Check every resulting resource of this profile's type against it. May be repeated.",
)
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
    from fhir_proposals.fhir.jsonio import dumps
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

        click.echo(dumps(to_suggestion(planned), indent=2))
        return
    view = build_view(planned)
    if output_format == "json":
        click.echo(dumps(render_json(view), indent=2))
    elif output_format == "html":
        click.echo(render_html(view), nl=False)
    else:
        color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        width = min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else 100
        click.echo(render_text(view, color=color, width=width))
    sys.exit(0 if planned.ok else 1)
