"""`fhir-proposals fhirpath`."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any

import click

from fhir_proposals.cli.options import format_option, ig_option, print_json
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import visible

if TYPE_CHECKING:
    from fhir_proposals.fhir.fhirpath import PathNode


@click.command("fhirpath")
@click.argument("expression")
@click.argument("file")
@click.option(
    "--var",
    "assignments",
    multiple=True,
    metavar="NAME=TEXT",
    help="Define %NAME as a string. May be repeated.",
)
@ig_option
@format_option("text", "json")
def command(
    expression: str,
    file: str,
    assignments: tuple[str, ...],
    igs: tuple[str, ...],
    output_format: str,
) -> None:
    """Evaluate a FHIRPath expression on a resource.

    FILE is JSON or XML, or - for standard input. Text has a line for each result, and JSON gives
    its type and place too. A name that the resource's type lacks is an error. memberOf() and
    conformsTo() know R4, the guide, and what --ig loads.
    """
    from fhir_proposals.fhir.documents import read_resource
    from fhir_proposals.fhir.fhirpath import Environment, compile_path
    from fhir_proposals.proposal.validation import Checker

    if not all("=" in each for each in assignments):
        raise click.BadParameter("Write NAME=TEXT.", param_hint="--var")
    variables = dict(each.removeprefix("%").split("=", 1) for each in assignments)
    resource = read_resource(file)
    path = compile_path(expression)
    path.check(resource["resourceType"], dict.fromkeys(variables))
    hooks = Checker(None, igs).validator.hooks(resource)._replace(trace=_trace)
    found = path.evaluate(resource, Environment(variables=variables, hooks=hooks))
    if output_format == "json":
        print_json(list(map(_described, found)))
    else:
        click.echo("".join(f"{_line(node)}\n" for node in found), nl=False)


def _as_json(value: Any) -> Any:
    """A computed date or quantity is written as FHIRPath's `toString()` writes it."""
    return value if isinstance(value, dict | str | int | Decimal | None) else str(value)


def _described(node: "PathNode") -> dict[str, Any]:
    location = None if node.pointer is None else node.location
    parts = {"type": node.type, "path": location, "value": _as_json(node.value)}
    return {key: part for key, part in {**parts, "_value": node.extra}.items() if part is not None}


def _line(node: "PathNode") -> str:
    value = node.extra if node.value is None else _as_json(node.value)
    return visible(value if isinstance(value, str) else dumps(value))


def _trace(name: str, nodes: list["PathNode"]) -> None:
    click.echo(f"{visible(name)}: {', '.join(map(_line, nodes))}", err=True)
