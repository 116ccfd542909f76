"""`fhir-proposals host`."""

from contextlib import suppress

import click

from fhir_proposals.cli.options import connect, header_option
from fhir_proposals.cli.review.reviewing import policed_host, policy_options


@click.command()
@click.option("--server", metavar="URL", required=True, help="The Store's base URL.")
@header_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8090,
    show_default=True,
    help="0 takes any that is free.",
)
@click.option(
    "--origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="Let a web application there call the operations. May be repeated.",
)
@policy_options
def command(
    server: str,
    port: int,
    origins: tuple[str, ...],
    policy: str | None,
    profiles: tuple[str, ...],
    igs: tuple[str, ...],
) -> None:
    """Run a Review host: the guide's operations, and pages for reviewers."""
    from fhir_proposals.host import review_app
    from fhir_proposals.host.server import serve

    with connect(server) as client, suppress(KeyboardInterrupt):
        app = review_app(policed_host(client, policy, profiles, igs), origins=origins)
        serve(app, "127.0.0.1", port, lambda url: click.echo(f"{url}/fhir"))
