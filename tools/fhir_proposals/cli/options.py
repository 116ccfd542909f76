"""Options that several commands share."""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import reduce
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import click

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource, dumps

if TYPE_CHECKING:
    from fhir_proposals.fhir.documents import Document
    from fhir_proposals.proposal.chart import Chart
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

chart_option = click.option(
    "--chart", metavar="DIR", help="The chart as files: a folder, a bulk export or a Bundle."
)

policy_option = click.option(
    "--policy", metavar="FILE", help="A policy file.  [default: the starter policy]"
)

profile_option = click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="ID_URL_OR_FILE",
    help="Check every resulting resource of this profile's type against it. May be repeated.",
)

tx_option = click.option(
    "--tx", metavar="URL", help="Check codes and displays against this terminology server."
)


def stacked(*options: Callable[[Any], Any]) -> Callable[[_F], _F]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda done, option: option(done), reversed(options), command)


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


def port_option(default: int, about: str) -> Callable[[_F], _F]:
    """`--port`, for a command that listens."""
    ports = click.IntRange(0, 65535)
    return click.option("--port", type=ports, default=default, show_default=True, help=about)


def remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    """An option's callback that keeps its value for `remembered`, and not as an argument."""
    context.meta[f"fhir_proposals.{option.name}"] = value


def remembered(name: str) -> Any:
    """The value of such an option."""
    return click.get_current_context().meta.get(f"fhir_proposals.{name}")


header_option = click.option(
    "--header",
    multiple=True,
    metavar="'NAME: VALUE'",
    expose_value=False,
    callback=remember,
    help="Add a header to each request to --server. May be repeated. Put a secret one in "
    "FHIR_HEADERS instead.",
)


def server_option(*, required: bool = True) -> Callable[[_F], _F]:
    """`--server URL`, and `--header`."""
    server = click.option(
        "--server",
        metavar="URL",
        required=required,
        help="The FHIR server's base URL. The token is read from FHIR_TOKEN, or got by SMART with "
        "FHIR_CLIENT_ID.",
    )
    return stacked(server, header_option)


def resource_format_option(default: str) -> Callable[[_F], _F]:
    """`--format json|xml`, passed as `output_format`. `default` says what its absence means."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(("json", "xml")),
        help=f"How to print the resource.  [default: {default}]",
    )


def takes_color(stream: TextIO) -> bool:
    """Whether text for a stream may be coloured."""
    return stream.isatty() and not os.environ.get("NO_COLOR")


def width_of(stream: TextIO) -> int:
    """The columns to lay text out in."""
    return min(shutil.get_terminal_size().columns, 120) if stream.isatty() else 100


def print_json(value: Any) -> None:
    """Print a result as JSON."""
    click.echo(dumps(value, indent=2))


def echo_resource(resource: Any, output_format: str) -> None:
    """Print a resource as `xml`, and otherwise as JSON."""
    if output_format == "xml":
        from fhir_proposals.fhir.xmlio import to_xml

        click.echo(to_xml(resource), nl=False)
    else:
        print_json(resource)


def connect(server: str, prefix: str = "FHIR_", **options: Any) -> "FhirClient":
    """A client under the credentials of the environment variables that have a prefix."""
    from fhir_proposals.store.client import FhirClient

    return FhirClient(server, **_access(server, prefix), **options)


def tokenless(server: str, prefix: str = "FHIR_") -> "FhirClient":
    """A client with the configured headers, for a command that acts under its callers' tokens."""
    from fhir_proposals.store.client import FhirClient

    kept = {name: os.environ.get(name, "") for name in (f"{prefix}HEADERS", "FHIR_ALLOW_HTTP")}
    return FhirClient(server, **_access(server, prefix, kept))


def open_source(chart: str | None, server: str | None) -> AbstractContextManager["Chart"]:
    """The chart that either `--chart` or `--server` names."""
    if (chart is None) == (server is None):
        raise click.UsageError("Give either --chart DIR or --server URL.")
    from fhir_proposals.proposal.chart import folder_chart

    return nullcontext(folder_chart(chart or "")) if server is None else connect(server)


def read_document(file: str) -> "Document":
    """A file, or standard input for `-`, parsed as JSON or XML."""
    from fhir_proposals.fhir.documents import display_name, parse, read_bytes

    return parse(read_bytes(file), display_name(file))


def read_proposal(file: str) -> Resource:
    """The resource in a file. Other JSON is refused with the advice to give it to `propose`."""
    from fhir_proposals.proposal.metadata import HOW_TO_PROPOSE

    document = read_document(file)
    if any(issue.rule == "not-a-resource" for issue in document.issues):
        raise Refused(f"{document.name}: This is not a FHIR resource. {HOW_TO_PROPOSE}")
    return document.whole()


def terminology(tx: str | None) -> "RemoteTerminology | None":
    """The server that `--tx` names. It has credentials of its own, and never gets FHIR_TOKEN."""
    if not tx:
        return None
    from fhir_proposals.store.terminology import RemoteTerminology

    return RemoteTerminology(tx, **_access(tx, "FHIR_TX_"))


def _access(
    server: str, prefix: str, environment: Mapping[str, str] = os.environ
) -> dict[str, Any]:
    from fhir_proposals.store.credentials import parse_headers
    from fhir_proposals.store.environment import access_in

    access = access_in(environment, prefix, server)
    if prefix == "FHIR_":
        access["headers"] |= parse_headers(remembered("header") or ())
    return access
