"""`fhir-proposals serve`."""

from contextlib import suppress
from typing import Any

import click

from fhir_proposals.cli.options import ig_option, port_option, tx_option


@click.command("serve")
@port_option(8080, "The port on 127.0.0.1. 0 takes any that is free.")
@click.option("--chart", metavar="DIR", help="Start with the resources in this folder.")
@click.option(
    "--tokens",
    metavar="FILE",
    help="Require a bearer token. FILE is YAML that gives each token an identity and scopes.",
)
@click.option("--validate-writes", is_flag=True, help="Refuse to store an invalid resource.")
@ig_option
@tx_option
def command(port: int, **options: Any) -> None:
    """Run $validate and a sandbox FHIR store on this machine.

    The base URL is http://127.0.0.1:PORT/fhir. Everything is kept in memory, and is gone when you
    press Ctrl-C. The chart's files are never changed.
    """
    from fhir_proposals.store.sandbox import open_sandbox, serve

    def ready(base_url: str) -> None:
        click.echo(base_url)
        click.echo(
            "The sandbox is for synthetic data and keeps nothing. Ctrl-C stops it.", err=True
        )

    sandbox = open_sandbox(**options)
    with suppress(KeyboardInterrupt):
        serve(sandbox, port, ready)
