"""`fhir-proposals convert`."""

import click

from fhir_proposals.cli.options import echo_resource, read_document, resource_format_option


@click.command("convert")
@click.argument("file")
@resource_format_option("the one that FILE is not in")
def command(file: str, output_format: str | None) -> None:
    """Convert a resource between JSON and XML.

    FILE may be - for standard input. Content that the other format could not hold is an error.
    """
    document = read_document(file)
    other = "xml" if document.positions is None else "json"
    echo_resource(document.whole(), output_format or other)
