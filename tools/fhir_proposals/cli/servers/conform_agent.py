"""`fhir-proposals conform agent`."""

from contextlib import nullcontext
from typing import Any

import click

from fhir_proposals import conformance
from fhir_proposals.cli.options import connect
from fhir_proposals.cli.servers.conform_options import (
    UNCONFIRMED,
    reported,
    timeout_option,
)
from fhir_proposals.fhir.errors import CannotRun


@click.command("agent")
@click.option(
    "--server",
    "shell_command",
    metavar="COMMAND",
    required=True,
    help="A shell command that starts the MCP server. It finds the store in FHIR_BASE_URL.",
)
@click.option("--manifest", metavar="FILE", required=True, help="How to call each write tool.")
@click.option(
    "--fhir-base-url",
    metavar="URL",
    help="The store. The suite's token is read from AWP_FHIR_BEARER_TOKEN.  [default: a sandbox]",
)
@click.option(
    "--confirm-synthetic",
    is_flag=True,
    help="Confirm that the store holds only synthetic data. Required with --fhir-base-url.",
)
@click.option(
    "--proxy-port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="For a server whose store URL is fixed as http://127.0.0.1:N/fhir.  [default: any]",
)
@click.option("--protocol-only", is_flag=True, help="Run only the 11 checks of the protocol.")
@timeout_option
@reported
def command(
    shell_command: str,
    manifest: str,
    fhir_base_url: str | None,
    confirm_synthetic: bool,
    timeout: float,
    **options: Any,
) -> "conformance.Report":
    """Test an MCP server's write tools with a scripted reviewer."""
    from fhir_proposals.conformance.agent import check_agent, load_manifest

    if fhir_base_url and not confirm_synthetic:
        raise CannotRun(UNCONFIRMED)
    tools = load_manifest(manifest)
    with (
        connect(fhir_base_url, "AWP_FHIR_BEARER_", timeout=timeout)
        if fhir_base_url
        else nullcontext()
    ) as store:
        return check_agent(shell_command, tools, store, timeout=timeout, **options)
