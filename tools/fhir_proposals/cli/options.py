"""Options that several commands share."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from fhir_proposals.store.client import FhirClient
    from fhir_proposals.store.terminology import RemoteTerminology

_F = TypeVar("_F", bound=Callable[..., Any])

ig_option = click.option(
    "--ig",
    "igs",
    multiple=True,
    metavar="PACKAGE",
    help="Load more definitions: a package, a folder, a file, or name#version from the FHIR "
    "package cache. May be repeated.",
)

tx_option = click.option(
    "--tx", metavar="URL", help="Check codes and displays against this terminology server."
)


def server_option(*, required: bool = True) -> Callable[[_F], _F]:
    """`--server URL`."""
    return click.option(
        "--server",
        metavar="URL",
        required=required,
        help="The FHIR server's base URL. The token is read from FHIR_TOKEN.",
    )


def format_option(*formats: str) -> Callable[[_F], _F]:
    """`--format`, passed as `output_format`. The first of `formats` is the default."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(formats),
        default=formats[0],
        show_default=True,
        help="How to print the result.",
    )


def connect(server: str, token_variable: str = "FHIR_TOKEN", **options: Any) -> "FhirClient":
    """A client for `--server`, under the token that an environment variable holds."""
    from fhir_proposals.store.client import FhirClient

    token = os.environ.get(token_variable) or None
    allow_http = os.environ.get("FHIR_ALLOW_HTTP") == "1"
    return FhirClient(server, token=token, allow_http=allow_http, **options)


def terminology(tx: str | None) -> "RemoteTerminology | None":
    """The server that `--tx` names. It is never sent the token in FHIR_TOKEN."""
    if not tx:
        return None
    from fhir_proposals.store.terminology import RemoteTerminology

    return RemoteTerminology(tx)
