"""`fhir-proposals patch`."""

import click

from fhir_proposals.cli.options import echo_resource, read_document


@click.command("patch")
@click.argument("resource_file", metavar="RESOURCE")
@click.argument("patch_file", metavar="PATCH")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(("json", "xml", "json-patch")),
    help="How to print the result. `json-patch` prints the change itself, as RFC 6902.  "
    "[default: that of RESOURCE]",
)
def command(resource_file: str, patch_file: str, output_format: str | None) -> None:
    """Apply a FHIRPath Patch and print the result.

    Each file is JSON or XML, and neither is changed. `-` reads one from standard input.
    """
    from fhir_proposals.fhir.errors import Refused
    from fhir_proposals.fhir.patch import PatchError, check_patch, resolve_patch

    if resource_file == patch_file == "-":
        raise click.UsageError("Only one of RESOURCE and PATCH can be standard input.")
    target, patch = read_document(resource_file), read_document(patch_file)
    resource = target.whole()
    if patch.issues and patch.issues[0].rule == "not-a-resource":
        raise Refused(f"{patch.name} must be a Parameters resource, and not a JSON Patch.")
    parameters = patch.whole()
    if resource["resourceType"] == "Parameters" != parameters["resourceType"]:
        raise Refused(f"{patch.name} is not a patch. Give the resource first, then the patch.")
    try:
        if issues := check_patch(resource["resourceType"], parameters):
            raise PatchError(issues)
        resolution = resolve_patch(resource, parameters)
    except PatchError as error:
        lines = (
            f"{patch.name}:{issue.line}:{issue.column}: {issue.message} {issue.hint}"
            if issue.path
            else f"{target.name}: {issue.message} {issue.hint}"
            for issue in patch.located(error.issues)
        )
        raise Refused("\n".join(map(str.rstrip, lines))) from None
    for change in resolution.changes:
        if change.pointer is None:
            note = f"Parameters.parameter[{change.operation}] matched nothing to delete."
            click.echo(f"note: {note}", err=True)
    result = resolution.json_patch if output_format == "json-patch" else resolution.resource
    echo_resource(result, output_format or ("json" if target.positions is None else "xml"))
