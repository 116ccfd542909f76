"""`fhir-proposals mcp`."""

from typing import Any

import click

from fhir_proposals.cli.options import connect, header_option
from fhir_proposals.cli.review.reviewing import host_under_policy, policy_options


@click.command()
@click.option(
    "--server",
    metavar="URL",
    envvar="FHIR_BASE_URL",
    show_envvar=True,
    help="The FHIR server's base URL. FHIR_TOKEN is the token of the person at the host.  "
    "[default: the synthetic example chart, in memory]",
)
@header_option
@click.option(
    "--mode",
    type=click.Choice(["gated", "proposals"]),
    default="gated",
    show_default=True,
    help="gated: single creates, with nothing stored before approval. proposals: also updates "
    "and combined changes, which may wait in the review queue.",
)
@click.option("--reviewer", metavar="REF", help="The person at the host, such as Practitioner/123.")
@click.option(
    "--qualification", "qualifications", multiple=True, help="Theirs, for policy. May be repeated."
)
@click.option("--author", metavar="REF", help="The Device that stands for the agent.")
@policy_options
def command(
    server: str | None,
    policy: str | None,
    profiles: tuple[str, ...],
    igs: tuple[str, ...],
    **desk: Any,
) -> None:
    """Let an agent propose changes over MCP, on standard input and output."""
    from fhir_proposals.agent.opening import example_chart, open_desk
    from fhir_proposals.agent.server import serve_stdio

    if desk["qualifications"] and not desk["reviewer"]:
        raise click.UsageError("--qualification needs --reviewer.")
    with connect(server) if server else example_chart() as client:
        opened = open_desk(host_under_policy(client, policy, profiles, igs), **desk)
        if not server:
            click.echo("No --server: using the synthetic example chart, in memory.", err=True)
        serve_stdio(opened)
