"""`fhir-proposals snapshot`."""

import click

from fhir_proposals.cli.options import (
    echo_resource,
    ig_option,
    read_document,
    resource_format_option,
)


@click.command("snapshot")
@click.argument("file", metavar="PROFILE")
@ig_option
@resource_format_option("that of PROFILE")
def command(file: str, igs: tuple[str, ...], output_format: str | None) -> None:
    """Print a profile with the snapshot that its differential gives.

    PROFILE is a StructureDefinition in JSON or XML, or - for standard input. Load its base with
    --ig, unless that is R4's or the guide's.
    """
    from fhir_proposals.fhir.definitions.snapshots import SnapshotError
    from fhir_proposals.fhir.errors import Refused
    from fhir_proposals.fhir.snapshot import with_snapshot
    from fhir_proposals.fhir.text import visible
    from fhir_proposals.guide.context import open_context

    document = read_document(file)
    profile = document.whole()
    if profile["resourceType"] != "StructureDefinition" or "differential" not in profile:
        raise Refused(f"{document.name} is not a StructureDefinition with a differential.")
    definitions = open_context(None, igs).definitions
    if definitions.missing:
        missing = visible(", ".join(definitions.missing))
        click.echo(f"warning: These dependencies are missing: {missing}.", err=True)
    try:
        made = with_snapshot(profile, definitions)
    except SnapshotError as error:
        raise Refused(str(error)) from None
    echo_resource(made, output_format or ("json" if document.positions is None else "xml"))
