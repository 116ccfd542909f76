"""`fhir-proposals conform`."""

import signal
import sys
from functools import partial
from typing import Any

import click

from fhir_proposals import conformance
from fhir_proposals.cli.options import connect, server_option
from fhir_proposals.cli.servers import conform_agent
from fhir_proposals.cli.servers.conform_options import (
    confirm_option,
    reported,
    timeout_option,
)
from fhir_proposals.fhir.jsonio import dumps


@click.group("conform")
@click.pass_context
def command(context: click.Context) -> None:
    """Test someone else's implementation of the guide."""
    # CI cancels a job with SIGTERM, and that deserves the same clean-up as Ctrl-C.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.call_on_close(lambda: signal.signal(signal.SIGTERM, previous))


@command.command()
@server_option(required=False)
@click.option(
    "--command",
    "shell_command",
    metavar="COMMAND",
    help="A command that reads a line of JSON for each case, and writes one.",
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="KIND",
    help="Run only validation, patch, digest, plan-digest, drift, task or lifecycle. "
    "May be repeated.",
)
@timeout_option
@reported
def validator(
    server: str | None,
    shell_command: str | None,
    kinds: tuple[str, ...],
    timeout: float,
    **options: Any,
) -> "conformance.Report":
    """Put the suite's cases to a $validate endpoint or a command."""
    from fhir_proposals.conformance import validator as suite
    from fhir_proposals.conformance.cases import KINDS

    if bool(server) == bool(shell_command):
        raise click.UsageError("Give either --server or --command.")
    if unknown := sorted(set(kinds) - KINDS.keys()):
        raise click.UsageError(f"{unknown[0]!r} is not one of the kinds: {', '.join(KINDS)}.")

    options["kinds"] = kinds or KINDS
    if server:
        with connect(server, timeout=timeout, retries=0) as client:
            return suite.check_validator(suite.endpoint(client), **options)
    with suite.command(str(shell_command), timeout) as implementation:
        return suite.check_validator(implementation, **options)


@command.command()
@server_option()
@confirm_option
@timeout_option
@reported
def store(server: str, timeout: float, **options: Any) -> "conformance.Report":
    """Find out whether a FHIR server can host change proposals.

    The suite changes only records that it creates, and deletes them, after Ctrl-C too.
    """
    with connect(server, timeout=timeout, retries=0) as client:
        return conformance.check_store(client, **options)


@command.command()
@click.argument("url")
@click.option(
    "--command",
    "shell_command",
    metavar="COMMAND",
    help="A shell command that starts the host at URL. It finds the Store in FHIR_BASE_URL.",
)
@click.option(
    "--separate-command",
    metavar="COMMAND",
    help="One that starts it there with Separate records, and the chart at FHIR_CHART_URL.",
)
@click.option(
    "--store-port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="The Store is http://127.0.0.1:N/fhir.  [default: 8790, or any with --command]",
)
@click.option(
    "--only",
    multiple=True,
    metavar="CHECK",
    help="Run only a check, such as execute/race, or a part, such as execute. May be repeated.",
)
@click.option(
    "--wait",
    type=click.FloatRange(0, 3600, min_open=True),
    default=60.0,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the host to start.",
)
@timeout_option
@reported
def host(
    url: str, shell_command: str | None, separate_command: str | None, wait: float, **options: Any
) -> "conformance.Report":
    """Test the Review host at URL, at each level that it declares.

    The suite runs a Store of its own, with synthetic patients. Point the host at
    http://127.0.0.1:8790/fhir, before or after you start this.
    """
    if separate_command and not shell_command:
        raise click.UsageError("--separate-command goes with --command.")
    tested = conformance.host_command(shell_command, url, wait) if shell_command else url
    if separate_command:
        options["with_chart_server"] = conformance.host_command(separate_command, url, wait)
    return conformance.check_host(
        tested, wait=wait, notify=partial(click.echo, err=True), **options
    )


@command.command()
def answer() -> None:
    """Answer the suite's cases with this library, line by line."""
    from fhir_proposals.conformance.reference import answer_line

    for line in sys.stdin.buffer:
        if line.strip():
            click.echo(dumps(answer_line(line)))


command.add_command(conform_agent.command)
