"""`fhir-proposals diff`."""

from pathlib import Path

import click

from fhir_proposals.cli.options import format_option, print_json


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path), required=False)
@format_option("text", "json")
def command(old: Path, new: Path | None, output_format: str) -> None:
    """Show what changed between two versions of the guide.

    OLD and NEW are FHIR packages. Without NEW, OLD is compared with the guide as it is now.
    Exits 1 if a change is breaking: something that conformed to OLD may not conform to NEW.
    """
    from fhir_proposals.fhir.packages import read_package
    from fhir_proposals.publish.compare import compare, label, report
    from fhir_proposals.publish.source import current_package

    before = read_package(old)
    after = read_package(new) if new else current_package()
    changes = compare(before, after)
    if output_format == "json":
        print_json(report.as_json(label(before), label(after), changes))
    else:
        click.echo(report.as_text(label(before), label(after), changes))
    if any(change.breaking for change in changes):
        raise click.exceptions.Exit(1)
