"""`fhir-proposals plan`."""

import os
import shutil
import sys
from contextlib import nullcontext

import click

from fhir_proposals.cli.options import (
    connect,
    format_option,
    ig_option,
    server_option,
    terminology,
    tx_option,
)


@click.command("plan")
@click.argument("proposal")
@click.option("--chart", metavar="DIR", help="A folder of resources to plan against.")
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
@format_option("text", "json", "html")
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
    if (chart is None) == (server is None):
        raise click.UsageError("Give either --chart DIR or --server URL.")

    from fhir_proposals.fhir.documents import read_resource
    from fhir_proposals.fhir.jsonio import dumps
    from fhir_proposals.proposal.chart import folder_chart
    from fhir_proposals.proposal.planner import plan
    from fhir_proposals.proposal.policy import load_policy
    from fhir_proposals.proposal.validation.loading import load_profiles
    from fhir_proposals.proposal.view import build_view, render_html, render_json, render_text

    rules = None if policy is None else load_policy(policy)
    definitions, urls = load_profiles(profiles, igs)
    bundle = read_resource(proposal)
    with nullcontext(folder_chart(chart or "")) if server is None else connect(server) as source:
        planned = plan(
            bundle,
            source,
            rules,
            profiles=urls,
            definitions=definitions,
            terminology=terminology(tx),
        )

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
