"""What the `conform` commands share: their options, and how a report is handed over."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from fhir_proposals import conformance
from fhir_proposals.cli.options import format_option
from fhir_proposals.fhir.errors import CannotRun

UNCONFIRMED = (
    "This suite creates and deletes records. Pass --confirm-synthetic if the server holds only "
    "synthetic data."
)


def _confirmed(_context: click.Context, _option: click.Parameter, given: bool) -> None:
    if not given:
        raise CannotRun(UNCONFIRMED)


def _in_a_folder(
    _context: click.Context, _option: click.Parameter, file: Path | None
) -> Path | None:
    """Find a typing mistake before the run, and not after it."""
    if file and not file.parent.is_dir():
        raise click.BadParameter(f"There is no folder {file.parent}.")
    return file


confirm_option = click.option(
    "--confirm-synthetic",
    is_flag=True,
    expose_value=False,
    callback=_confirmed,
    help="Confirm that the server holds only synthetic data. Required.",
)

timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for each answer.",
)


def reported(suite: Callable[..., "conformance.Report"]) -> Callable[..., None]:
    """Give a command `--name` and `--strict`, and print and write the report that it returns."""
    path = click.Path(dir_okay=False, writable=True, path_type=Path)
    file_option = partial(click.option, type=path, callback=_in_a_folder)

    @click.option("--name", default="The implementation", help="What the report calls it.")
    @click.option("--strict", is_flag=True, help="Fail on a check at the level `should` too.")
    @file_option("--report", "report_file", help="Write the report as JSON.")
    @file_option("--junit", "junit_file", help="Write the report as JUnit XML.")
    @format_option("text", "json", "junit")
    @wraps(suite)
    def run(
        report_file: Path | None, junit_file: Path | None, output_format: str, **options: Any
    ) -> None:
        report = suite(**options)
        writers = {"text": report.text, "json": report.json, "junit": report.junit}
        click.echo(writers[output_format](), nl=False)
        if output_format != "text":
            click.echo(report.text(), nl=False, err=True)
        for file, write in ((report_file, report.json), (junit_file, report.junit)):
            if file:
                file.write_text(write(), encoding="utf-8")
        click.get_current_context().exit(0 if report.passed else 1)

    return run
