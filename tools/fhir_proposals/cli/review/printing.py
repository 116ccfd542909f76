"""How the commands of the lifecycle print their results, errors and advice."""

import shlex
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, NoReturn, TextIO

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import print_json, remembered, takes_color, width_of
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import printable


def say(text: str = "") -> None:
    """Write progress or advice to stderr."""
    click.echo("\n".join(map(printable, text.split("\n"))), err=True)


def suggestion(name: str, *words: str) -> str:
    """A command to paste, with the server and the rules that this one was given."""
    given = click.get_current_context().params
    words += ("--server", given["server"])
    if records := remembered("records"):
        pins = (word for action in remembered("chart_pins") for word in ("--chart-pins", action))
        words += ("--records", records, *pins)
        words += ("--chart-lag", f"{lag:g}") if (lag := remembered("chart_lag")) else ()
    if name not in ("withdraw", "assign", "queue"):
        words += ("--policy", given["policy"]) if given.get("policy") else ()
        for option, key in (("--profile", "profiles"), ("--ig", "igs")):
            words += tuple(word for value in given.get(key, ()) for word in (option, value))
    return f"  fhir-proposals {name} {shlex.join(words)}"


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print aligned columns."""
    cells = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def view_text(review: "lifecycle.Review", stream: TextIO) -> str:
    """The view, laid out for where it is going."""
    return review.text(color=takes_color(stream), width=width_of(stream))


def hanging(label: str, text: str) -> str:
    """Text after a label. On a terminal it wraps under itself, and so cannot pass for a heading."""
    if not sys.stdout.isatty():
        return label + printable(text)
    indents: dict[str, Any] = {"initial_indent": label, "subsequent_indent": " " * len(label)}
    return textwrap.fill(printable(text), width_of(sys.stdout), break_on_hyphens=False, **indents)


def when(time: datetime) -> str:
    """A time on the reader's clock."""
    return f"{time.astimezone():%Y-%m-%d %H:%M %Z}"


def span(seconds: float) -> str:
    """A length of time, in the one unit that suits it."""
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def print_submitted(submitted: "lifecycle.Submitted", verb: str, output_format: str) -> None:
    """Report `submit` or `revise`."""
    review = submitted.review
    if not review.authors:
        say("warning: No author is named, so nothing stops its author from approving it.")
        say("         Give --author.")
    if output_format == "json":
        names = ("task", "proposal", "version", "digest", "enveloped", "created", "superseded")
        print_json({name: getattr(submitted, name) for name in names})
        return
    if submitted.created:
        click.echo(f"{verb} {submitted.task}. Nothing changes in the chart until it is approved.")
    else:
        click.echo(f"{submitted.task} already holds exactly this, so nothing was added.")
    from fhir_proposals.proposal.view.state import describe_earlier

    rows = [
        ("Patient", review.shown.patient),
        ("Changes", review.shown.summary),
        ("Review", review.shown.demands),
        ("Expires", when(review.expires) if review.expires else "Never"),
        ("Stored as", f"{submitted.proposal}, version {submitted.version}"),
        *(
            ("Rejected", f"{describe_earlier(line)}: {line.comment or line.reason_text}")
            for line in review.history.decisions
            if line.earlier_task
        ),
        *(("Supersedes", name) for name in submitted.superseded),
        *(("Note", note.message) for notes in review.notes.values() for note in notes),
    ]
    for label, text in rows:
        click.echo(hanging(f"  {label:<10}  ", text))
    say(f"\nTo review it:\n{suggestion('show', submitted.task)}")


def finish(result: "lifecycle.Result", output_format: str, *, ok: bool = True) -> NoReturn:
    """Report a step's result, and exit 1 if it is a finding."""
    from fhir_proposals.review.errors import issue_lines

    message = _advised(result.message, result.next_step)
    if output_format == "json":
        issues = _issues_as_json(result.issues)
        members = {key: item for key, item in asdict(result).items() if key != "next_step"}
        print_json({**members, "message": message, "applied": result.applied, "issues": issues})
    else:
        click.echo("\n".join(map(printable, message.split("\n"))))
        done = {"create": "Added", "update": "Changed", "delete": "Deleted"}
        for write in result.written:
            rebased = write.reference in result.rebased
            note = ", keeping someone else's later edit" if rebased else ""
            click.echo(printable(f"  {done[write.action]:<8} {write.reference}{note}"))
        if result.applied and result.doubts:
            click.echo("But check the chart:")
        for line in issue_lines(result.doubts):
            click.echo(line)
        for issue in result.notes:
            click.echo(printable(f"Note: {issue.message}"))
        if result.provenance:
            click.echo(printable(f"Recorded in {result.provenance}, for {result.reference}."))
    if result.failure and result.state.is_open and not result.state.is_under_way:
        say(f"\nIt is back in review. To see it now:\n{suggestion('show', result.reference)}")
    sys.exit(0 if ok and not result.failure and not result.doubts else 1)


def print_error(error: Error, output_format: str) -> None:
    """Add the command to run next to an error's message, and print it as JSON for a program."""
    if isinstance(error, lifecycle.ReviewError):
        error.args = (_advised(str(error), error.next_step),)
    if output_format == "json":
        said = {"error": lifecycle.error_code(error), "message": str(error)}
        reference = error.reference if isinstance(error, lifecycle.OutcomeUnknown) else None
        issues = error.issues if isinstance(error, lifecycle.Blocked) else ()
        print_json({**said, "reference": reference, "issues": _issues_as_json(issues)})


def _advised(message: str, step: "lifecycle.NextStep | None") -> str:
    if step is None:
        return message
    commands = {
        "reconcile": ("apply", step.reference),
        "revise": ("revise", step.reference, "FILE"),
        "queue": ("queue",),
        "settle": ("settle", step.reference, "--reviewer", "REF", "--comment", "TEXT"),
    }
    return f"{message} Run:\n{suggestion(*commands[step.function])}"


def _issues_as_json(issues: Iterable[Issue]) -> list[dict[str, str]]:
    return [
        {"severity": i.severity, "rule": i.rule, "path": i.path, "message": i.message}
        for i in issues
    ]
