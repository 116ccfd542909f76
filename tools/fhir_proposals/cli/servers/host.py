"""`fhir-proposals host`."""

import os
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

import click

from fhir_proposals.cli.options import header_option, port_option, remembered, tokenless
from fhir_proposals.cli.review.reviewing import host_under_policy, policy_options

if TYPE_CHECKING:
    from fhir_proposals.host import SignIn


@click.command()
@click.option(
    "--server",
    metavar="URL",
    help="The FHIR server's base URL. The host has no token of its own for it.  "
    "[default: a synthetic clinic, in memory]",
)
@header_option
@port_option(8090, "0 takes any that is free.")
@click.option(
    "--listen",
    "address",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Any but this machine's own needs --client-id and --url.",
)
@click.option(
    "--client-id",
    metavar="ID",
    help="Sign reviewers in by SMART App Launch, as this client. Set FHIR_SESSION_SECRET, and "
    "FHIR_CLIENT_SECRET if it has one.",
)
@click.option("--url", metavar="URL", help="Where browsers reach the pages, if not on this port.")
@click.option(
    "--scope",
    metavar="SCOPES",
    help="What a reviewer's token is asked for.  "
    "[default: openid fhirUser online_access user/*.cruds]",
)
@click.option(
    "--issuer", metavar="URL", help="The OpenID provider, if --server has no SMART configuration."
)
@click.option(
    "--origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="Let a web application there call the operations. May be repeated.",
)
@click.option(
    "--frame-origin",
    "frame_origins",
    multiple=True,
    metavar="ORIGIN",
    help="Let an EHR there show the pages in a frame. May be repeated.",
)
@click.option(
    "--rate",
    "requests_per_minute",
    type=click.IntRange(1),
    default=1200,
    show_default=True,
    help="The requests that one caller may make in a minute.",
)
@policy_options
def command(
    server: str | None,
    port: int,
    address: str,
    client_id: str | None,
    url: str | None,
    scope: str | None,
    policy: str | None,
    profiles: tuple[str, ...],
    igs: tuple[str, ...],
    **options: Any,
) -> None:
    """Run a Review host: pages for reviewers, and the guide's operations.

    The first line of output is the base URL of the operations.
    """
    from fhir_proposals.host import demo, review_app
    from fhir_proposals.host.server import serve, url_of
    from fhir_proposals.store.connection import is_loopback
    from fhir_proposals.store.environment import access_in
    from fhir_proposals.store.sandbox.server import listen

    if not (is_loopback(address) or (client_id and url)):
        raise click.UsageError("To listen beyond this machine, give --client-id and --url.")
    if not client_id and (url or scope):
        raise click.UsageError("--url and --scope go with --client-id.")
    if not server and (client_id or options["issuer"]):
        raise click.UsageError("--client-id and --issuer go with --server.")
    if not server and remembered("records"):
        raise click.UsageError("--records goes with --server.")
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listener = stack.enter_context(listen(port, address))
        pages = (url or url_of(listener)).rstrip("/")
        store = server or stack.enter_context(demo.example_store())
        client = stack.enter_context(tokenless(store))
        host = host_under_policy(
            client, policy or (None if server else str(demo.POLICY)), profiles, igs, tokens=False
        )
        app = review_app(
            host,
            sign_in=_sign_in(client_id, pages, scope) if client_id else None,
            introspection=server and access_in(os.environ, "FHIR_INTROSPECTION_", store)["token"],
            stand_ins=None if server else demo.STAND_INS,
            **options,
        )
        if not server:
            demo.fill_queue(host)
        click.echo(f"{url_of(listener)}/fhir")
        click.echo(f"Open {pages}/ to review. Ctrl-C stops the host.", err=True)
        if not server:
            about = f"The chart is synthetic, and is kept in memory at {store}."
            click.echo(f"{about} Its tokens are {', '.join(demo.TOKENS)}.", err=True)
        serve(app, listener)


def _sign_in(client_id: str, url: str, scope: str | None) -> "SignIn":
    from fhir_proposals.host import SignIn

    if not (secret := os.environ.get("FHIR_SESSION_SECRET")):
        raise click.UsageError(
            "--client-id needs FHIR_SESSION_SECRET, the same for every process and restart. "
            "`openssl rand -hex 32` makes one."
        )
    client_secret = os.environ.get("FHIR_CLIENT_SECRET") or None
    return SignIn(client_id, url, secret, client_secret, scope or SignIn.scope)
