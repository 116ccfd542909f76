"""What the commands of the lifecycle share: their options, their host, and how they print."""

import functools
import os
import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

import click

from fhir_proposals.cli.options import connect, ig_option, server_option
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.text import visible

if TYPE_CHECKING:
    from fhir_proposals.review import Host, Result, Review, Submitted
    from fhir_proposals.store.client import FhirClient

_Command = Callable[..., None]

author_option = click.option(
    "--author",
    metavar="REF",
    help="Who wrote this version, and so may not approve it.  [default: the proposal's author]",
)

fork_option = click.option(
    "--fork-server",
    metavar="URL",
    help="A disposable server to try the transaction on first. Copies of the patient's records "
    "go there, and are deleted again. Its token is read from FHIR_FORK_TOKEN.",
)


class Span(click.ParamType):  # type: ignore[type-arg]  # Generic only in recent click.
    """A length of time, such as `90m`, `12h` or `3d`."""

    name = "span"
    _SECONDS = (("s", 1), ("m", 60), ("h", 3600), ("d", 86400))

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, timedelta):
            return value
        match = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]+)?) ?([smhd])", value.strip())
        if match is None:
            self.fail(f"{value!r} is not a length of time such as 30s, 90m, 12h or 3d.", param, ctx)
        return timedelta(seconds=float(match[1]) * dict(self._SECONDS)[match[2]])


expires_option = click.option(
    "--expires-in", type=Span(), help="Expire sooner than policy says, such as 12h or 3d."
)


def on_server(command: _Command) -> _Command:
    """Give a command `--server`, and pass it a `Host` instead."""

    @server_option()
    @functools.wraps(command)
    def connected(server: str, **arguments: Any) -> None:
        from fhir_proposals.review import Host

        with _explained(), connect(server) as client:
            command(Host(client), **arguments)

    return connected


def policy_options(command: _Command) -> _Command:
    """`--policy`, `--profile` and `--ig`, whose values `policed_host` takes."""
    policy = click.option(
        "--policy", metavar="FILE", help="A policy file.  [default: the starter policy]"
    )
    profiles = click.option(
        "--profile",
        "profiles",
        multiple=True,
        metavar="ID_URL_OR_FILE",
        help="Check every resulting resource of this profile's type against it. May be repeated.",
    )
    return policy(profiles(ig_option(command)))


def policed_host(
    client: "FhirClient", policy: str | None, profiles: Sequence[str], igs: Sequence[str]
) -> "Host":
    """A host under the rules that `policy_options` name."""
    from fhir_proposals.proposal.policy import load_policy
    from fhir_proposals.proposal.validation.loading import load_profiles
    from fhir_proposals.review import Host

    rules = None if policy is None else load_policy(policy)
    definitions, urls = load_profiles(profiles, igs)
    return Host(client, rules, profiles=tuple(urls), definitions=definitions)


def under_policy(command: _Command) -> _Command:
    """As `on_server`, for a command that plans."""

    @server_option()
    @policy_options
    @functools.wraps(command)
    def connected(
        server: str, policy: str | None, profiles: Sequence[str], igs: Sequence[str], **others: Any
    ) -> None:
        with _explained(), connect(server) as client:
            command(policed_host(client, policy, profiles, igs), **others)

    return connected


@contextmanager
def forked(url: str | None) -> Iterator["FhirClient | None"]:
    """A client for `--fork-server`. It is never sent the token of the chart's server."""
    if url is None:
        yield None
        return
    with connect(url, "FHIR_FORK_TOKEN") as fork:
        yield fork


@contextmanager
def _explained() -> Iterator[None]:
    """Make an error fit its caller: commands that can be pasted, and JSON for a program."""
    from fhir_proposals.review.errors import as_json

    try:
        yield
    except Error as error:
        if (advice := _pasteable(str(error))) != str(error):
            error.args = (advice,)
        if click.get_current_context().params["output_format"] == "json":
            print_json(as_json(error))
        raise


def _pasteable(message: str) -> str:
    """Complete the commands that a message of the library suggests."""
    advice = re.compile(r"^  fhir-proposals (apply|revise) ([\w/.-]+(?: FILE)?)$", re.MULTILINE)
    return advice.sub(lambda found: suggestion(found[1], *found[2].split()), message)


def opened(host: "Host", ref: str, author: str | None = None) -> "Review":
    """The review that REF names: a stored one, or a file, which is reviewed synchronously."""
    from fhir_proposals.fhir.documents import read_resource
    from fhir_proposals.review import open_review, prepare

    looks_stored = host.local(ref) or (host.local(f"Task/{ref}") and not Path(ref).exists())
    if not looks_stored or ref == "-" or ref.lower().endswith((".json", ".xml")):
        return prepare(host, read_resource(ref), author=author)
    if author is not None:
        raise click.UsageError("--author goes with a file. A stored proposal has its authors.")
    return open_review(host, ref)


def say(text: str = "") -> None:
    """Write progress or advice to stderr."""
    click.echo("\n".join(map(visible, text.split("\n"))), err=True)


def suggestion(name: str, *words: str) -> str:
    """A command to paste, with the server and the rules that this one was given."""
    given = click.get_current_context().params
    words += ("--server", given["server"])
    if name not in ("withdraw", "assign", "queue"):
        words += ("--policy", given["policy"]) if given.get("policy") else ()
        for option, key in (("--profile", "profiles"), ("--ig", "igs")):
            words += tuple(word for value in given.get(key, ()) for word in (option, value))
    return f"  fhir-proposals {name} {shlex.join(words)}"


def print_json(value: Any) -> None:
    """Print a result as JSON."""
    from fhir_proposals.fhir.jsonio import dumps

    click.echo(dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print aligned columns."""
    cells = [[visible(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def view_text(review: "Review", stream: TextIO) -> str:
    """The view, laid out for where it is going."""
    color = stream.isatty() and not os.environ.get("NO_COLOR")
    return review.text(color=color, width=_width(stream))


def hanging(label: str, text: str) -> str:
    """Text after a label. On a terminal it wraps under itself, and so cannot pass for a heading."""
    if not sys.stdout.isatty():
        return label + visible(text)
    indents: dict[str, Any] = {"initial_indent": label, "subsequent_indent": " " * len(label)}
    return textwrap.fill(visible(text), _width(sys.stdout), break_on_hyphens=False, **indents)


def _width(stream: TextIO) -> int:
    return min(shutil.get_terminal_size().columns, 120) if stream.isatty() else 100


def when(time: datetime) -> str:
    """A time on the reader's clock."""
    return f"{time.astimezone():%Y-%m-%d %H:%M %Z}"


def span(seconds: float) -> str:
    """A length of time, in the one unit that suits it."""
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def print_submitted(submitted: "Submitted", verb: str, output_format: str) -> None:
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
    rows = [
        ("Patient", review.shown.patient),
        ("Changes", review.shown.summary),
        ("Review", review.shown.demands),
        ("Expires", when(review.expires) if review.expires else "Never"),
        ("Stored as", f"{submitted.proposal}, version {submitted.version}"),
        *(("Supersedes", name) for name in submitted.superseded),
        *(("Note", note.message) for notes in review.notes.values() for note in notes),
    ]
    for label, text in rows:
        click.echo(hanging(f"  {label:<10}  ", text))
    say(f"\nTo review it:\n{suggestion('show', submitted.task)}")


def finish(result: "Result", output_format: str, *, ok: bool = True) -> NoReturn:
    """Report a step's result, and exit 1 if it is a finding."""
    from fhir_proposals.review.errors import issues_as_json, listed

    if output_format == "json":
        issues = issues_as_json(result.issues)
        print_json({**asdict(result), "applied": result.applied, "issues": issues})
    else:
        click.echo("\n".join(map(visible, _pasteable(result.message).split("\n"))))
        done = {"create": "Added", "update": "Changed", "delete": "Deleted"}
        for write in result.written:
            rebased = write.reference in result.rebased
            note = ", keeping someone else's later edit" if rebased else ""
            click.echo(visible(f"  {done[write.action]:<8} {write.reference}{note}"))
        if result.applied and result.issues:
            click.echo("But the chart may not hold what was approved:")
        for line in listed(result.issues):
            click.echo(line)
        if result.provenance:
            click.echo(visible(f"Recorded in {result.provenance}, for {result.reference}."))
    if result.failure and result.state in ("pending-review", "content-revised"):
        say(f"\nIt is back in review. To see it now:\n{suggestion('show', result.reference)}")
    sys.exit(0 if ok and not result.failure and not result.issues else 1)
