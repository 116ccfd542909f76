"""`fhir-proposals probe`."""

import click

from fhir_proposals.cli.options import connect, server_option


@click.command()
@server_option()
def command(server: str) -> None:
    """Establish once what a server can be trusted with, for --probed.

    It writes a few Basic records that are about nobody, and deletes them again.
    """
    from fhir_proposals.store.abilities import probe_server

    with connect(server) as client:
        click.echo(probe_server(client), nl=False)
