"""`fhir-proposals convert`."""

import click

from fhir_proposals.cli.options import echo_resource, resource_format_option


@click.command("convert")
@click.argument("file")
@resource_format_option("the one that FILE is not in")
def command(file: str, output_format: str | None) -> None:
    """Convert a resource between JSON and XML.

    FILE may be - for standard input. Content that the other format could not hold is an error.
    """
    from fhir_proposals.fhir.documents import display_name, parse, read_bytes

    document = parse(read_bytes(file), display_name(file))
    other = "xml" if document.positions is None else "json"
    echo_resource(document.whole(), output_format or other)
