"""`fhir-proposals validate`."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fhir_proposals.cli.options import format_option, ig_option, takes_color, terminology, tx_option

if TYPE_CHECKING:
    from fhir_proposals.proposal.validation import Verdict

_BYTES_WORTH_A_BAR = 2**21


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="PROFILE",
    help="Check against this profile (an id, a URL or a file) rather than the guide's profile "
    "that fits. 'core' is plain R4. Those in meta.profile always apply. May be repeated.",
)
@ig_option
@tx_option
@click.option(
    "--allow-extension",
    "allow_extensions",
    multiple=True,
    metavar="PREFIX",
    help="Let through unknown extensions whose URL begins so, unless they are modifiers. "
    "May be repeated.",
)
@click.option("--messages", metavar="FILE", help="Suppress or regrade the messages that it lists.")
@click.option("--ndjson", is_flag=True, help="Read each input as NDJSON, whatever its name.")
@click.option("--each", is_flag=True, help="Print every issue as it is found, without grouping.")
@format_option("text", "json", "sarif", "junit")
def command(
    paths: tuple[str, ...],
    tx: str | None,
    ndjson: bool,
    each: bool,
    output_format: str,
    **checking: Any,
) -> None:
    """Check FHIR resources against R4, the guide and your own profiles.

    A PATH is a JSON, XML or NDJSON file, a folder of them, or - for standard input. Exits 1 if
    anything is invalid.
    """
    from fhir_proposals.fhir.documents import is_ndjson
    from fhir_proposals.proposal.validation.files import find_files, validate_files

    files = find_files(paths)
    many = ndjson or len(paths) > 1 or Path(paths[0]).is_dir() or is_ndjson(paths[0])
    size = sum(Path(file).stat().st_size for file in files if file != "-")
    valid = True

    def watched(verdicts: Iterable["Verdict"]) -> Iterator["Verdict"]:
        nonlocal valid
        for verdict in verdicts:
            valid = valid and verdict.valid
            yield verdict

    with ExitStack() as stack:
        bar = None
        if size > _BYTES_WORTH_A_BAR and sys.stderr.isatty():
            bar = stack.enter_context(
                click.progressbar(
                    length=size, label="Validating", file=sys.stderr, update_min_steps=size // 200
                )
            )
        verdicts = validate_files(
            files,
            terminology=terminology(tx),
            ndjson=ndjson,
            workers=os.cpu_count() or 1,
            progress=bar.update if bar else lambda size: None,
            **checking,
        )
        for piece in _report(watched(verdicts), output_format, many, each):
            if bar and sys.stdout.isatty():
                sys.stderr.write("\r\x1b[K")  # Take the bar off the line that the text will use.
                sys.stderr.flush()
            sys.stdout.write(piece)
    sys.exit(0 if valid else 1)


def _report(
    verdicts: Iterable["Verdict"], output_format: str, many: bool, each: bool
) -> Iterator[str]:
    if output_format == "text":
        from fhir_proposals.proposal.validation.text import text_report

        return text_report(verdicts, colour=takes_color(sys.stdout), grouped=not each)
    from fhir_proposals.guide import bundled
    from fhir_proposals.proposal.validation import reports

    if output_format == "sarif":
        # Only the rules' words are read, which are the same under any canonical.
        return reports.sarif_report(verdicts, bundled())
    return {
        "json": reports.bundle_report if many else reports.outcome_report,
        "junit": reports.junit_report,
    }[output_format](verdicts)
