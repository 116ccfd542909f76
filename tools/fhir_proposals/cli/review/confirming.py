"""Put a view in front of a reviewer and ask, with more friction the higher the risk."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, NoReturn

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import stacked
from fhir_proposals.cli.review.printing import finish, say, suggestion, view_text
from fhir_proposals.cli.review.reviewing import forked
from fhir_proposals.fhir.errors import CannotRun

if TYPE_CHECKING:
    from fhir_proposals.proposal.view.model import Flag


@dataclass(frozen=True)
class Deciding:
    """The options that say who decides, and on what."""

    reviewer: str | None
    on_behalf_of: str | None
    view: str | None
    shown_at: datetime | None
    qualifications: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    fork_server: str | None = None

    def person(self) -> "lifecycle.Reviewer":
        return lifecycle.Reviewer(self.reviewer or "", self.qualifications, self.on_behalf_of)


def _aware(_: click.Context, __: click.Parameter, value: str | None) -> datetime | None:
    if value is None:
        return None
    from fhir_proposals.review.records.elements import read_instant

    if (time := read_instant(value)) is None:
        raise click.BadParameter("Give a time with its zone, such as 2026-09-14T10:30:00Z.")
    return time


def decision_options(*, required: bool, approving: bool) -> Callable[[Any], Any]:
    """The options of `Deciding`."""
    options = [
        click.option(
            "--reviewer",
            metavar="REF",
            required=required,
            help="Who is deciding, such as Practitioner/123. FHIR_TOKEN must be their own.",
        ),
        click.option("--on-behalf-of", metavar="REF", help="Whom the reviewer acts for."),
        click.option(
            "--view",
            metavar="HASH",
            help="The hash of the view that the reviewer saw, from `show`.",
        ),
        click.option(
            "--shown-at",
            metavar="TIME",
            callback=_aware,
            help="When that view was put in front of them, for `stats`.",
        ),
    ]
    if approving:
        options += [
            click.option(
                "--qualification",
                "qualifications",
                multiple=True,
                metavar="NAME",
                help="One of the reviewer's, as policy gives it: a name or SYSTEM|CODE. "
                "May be repeated.",
            ),
            click.option(
                "--group",
                "groups",
                multiple=True,
                metavar="GROUP",
                help="Approve only this group; the others then never run. May be repeated.",
            ),
        ]
    return stacked(*options)


def at_terminal() -> bool:
    """Whether a person can be shown something and asked about it."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def display(host: "lifecycle.Host", review: "lifecycle.Review") -> datetime:
    """Show the view on the terminal, and give the time at which it was shown."""
    click.echo(view_text(review, sys.stderr), err=True)
    return host.clock()


def approve_as_asked(
    host: "lifecycle.Host",
    review: "lifecycle.Review",
    ref: str,
    deciding: Deciding,
    output_format: str,
) -> NoReturn:
    """Approve under `--view`, or after asking at the terminal."""
    view, shown_at, reviewer = deciding.view, deciding.shown_at, deciding.person()
    _warn_of_a_stranger(host, review, reviewer)
    asking = view is None and at_terminal()
    # Without a person to tell beforehand, the executor's own call of $validate is enough.
    if asking or deciding.fork_server:
        with forked(deciding.fork_server) as fork:
            review = lifecycle.ask_servers(host, review, fork, probe=asking)
    if view is None:
        try:
            chosen = lifecycle.check_approval(host, review, reviewer, deciding.groups)
        except lifecycle.Blocked:
            if asking:
                display(host, review)
            raise
        if not asking:
            raise CannotRun(
                "There is no terminal to ask on. Show the proposal to the reviewer, and pass the "
                f"hash of what they saw as --view HASH:\n{suggestion('show', ref)}"
            )
        view, shown_at = review.view, display(host, review)
        if not _confirmed(review, chosen):
            say("Not approved, and nothing was recorded. To tell its author why:")
            say(suggestion("reject", ref, "--reviewer", reviewer.reference))
            if review.reference is None:
                say(f"To leave it in the queue for later:\n{suggestion('submit', ref)}")
            sys.exit(1)
    try:
        result = lifecycle.approve(
            host, review, reviewer, view=view, groups=deciding.groups, shown_at=shown_at
        )
    except KeyboardInterrupt:
        unknown = lifecycle.OutcomeUnknown(review.reference or "", "It was interrupted.")
        if review.reference is None:
            # A file's Task is not known here, and approving it again names that.
            again = suggestion("approve", ref, "--reviewer", reviewer.reference)
            unknown.args, unknown.next_step = (f"{unknown} Run:\n{again}",), None
        raise unknown from None
    finish(result, output_format)


def _warn_of_a_stranger(
    host: "lifecycle.Host", review: "lifecycle.Review", reviewer: "lifecycle.Reviewer"
) -> None:
    """Warn if the reviewer is not on the server. That is allowed, but may be a typing mistake."""
    for name in host.absent(filter(None, [host.local(reviewer.reference)]), review.chart):
        say(f"warning: There is no {name} on this server. Check --reviewer.")


def _warn(flags: Iterable["Flag"], lead: str) -> None:
    for flag in flags:
        if flag.severity == "warning":
            say(f"  ! {lead}{flag.text}")


def _confirmed(review: "lifecycle.Review", chosen: "lifecycle.Selection") -> bool:
    view = review.shown
    lines = {entry.plan.index: f"{entry.number}. {entry.line}" for entry in view.entries}
    say()
    if chosen.partial:
        picked = {entry.index for entry in chosen.entries}
        say("You are approving only:")
        say("\n".join(f"  {lines[index]}" for index in sorted(picked)))
        say("These will never run:")
        say("\n".join(f"  {line}" for index, line in lines.items() if index not in picked))
        say()
    # The view may have scrolled out of sight, so each question comes with its warnings.
    one_by_one = lifecycle.to_confirm(chosen)
    _warn((*view.flags, *view.notes), "")
    for entry in (view.entries[e.index] for e in chosen.entries if e.index not in one_by_one):
        _warn(entry.all_flags, f"Change {entry.number}: ")
    if chosen.demands.risk == "low":
        return click.confirm(f"Approve for {view.patient}?", err=True)
    if chosen.demands.risk == "high":
        say("Confirm each high-risk change:")
        for index in one_by_one:
            _warn(view.entries[index].all_flags, f"Change {index + 1}: ")
            if not click.confirm(f"  {lines[index]}", err=True):
                return False
    question = f'To approve for {view.patient}, type "approve"'
    answer: str = click.prompt(question, default="", show_default=False, err=True)
    return answer.strip().lower() == "approve"
