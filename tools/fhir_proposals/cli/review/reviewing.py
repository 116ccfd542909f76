"""What the commands of the lifecycle share: their options, and their host."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fhir_proposals import review as lifecycle
from fhir_proposals.cli.options import (
    connect,
    ig_option,
    policy_option,
    profile_option,
    read_proposal,
    remember,
    remembered,
    server_option,
    stacked,
    terminology,
    tokenless,
)
from fhir_proposals.cli.review.printing import print_error
from fhir_proposals.fhir.errors import Error

if TYPE_CHECKING:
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


_remembered_option = functools.partial(
    click.option, show_envvar=True, expose_value=False, callback=remember
)
records_options = stacked(
    _remembered_option(
        "--records",
        metavar="URL",
        envvar="FHIR_RECORDS_URL",
        help="Keep the records of review on this server, and make one plain write to --server. "
        "Its token is read from FHIR_RECORDS_TOKEN.",
    ),
    _remembered_option(
        "--chart-pins",
        multiple=True,
        type=click.Choice(("update", "delete")),
        envvar="FHIR_CHART_PINS",
        help="With --records: you have tested that --server honours If-Match on this.",
    ),
    _remembered_option(
        "--chart-lag",
        type=float,
        metavar="SECONDS",
        envvar="FHIR_CHART_LAG",
        help="With --records: how far the searches of --server may lag behind its writes.",
    ),
)
"""The options that `host_servers` follows."""
_probed_option = _remembered_option(
    "--probed", metavar="FILE", envvar="FHIR_PROBED", help="What `probe` printed for this server."
)
policy_options = stacked(policy_option, profile_option, ig_option, _probed_option, records_options)
"""The options that `host_under_policy` follows."""


def host_servers(client: "FhirClient", *, tokens: bool = True) -> dict[str, Any]:
    """The arguments that tell a `Host` its servers. Without `tokens`, it acts for its callers."""
    pins, lag = remembered("chart_pins"), remembered("chart_lag") or 0
    if not (url := remembered("records")):
        if pins or lag:
            raise click.UsageError(f"--chart-{'pins' if pins else 'lag'} goes with --records.")
        return {"client": client}
    store = (connect if tokens else tokenless)(url, "FHIR_RECORDS_")
    click.get_current_context().call_on_close(store.close)
    return {"client": store, "chart_server": client, "chart_pins": pins, "chart_lag": lag}


def on_server(command: _Command) -> _Command:
    """Give a command `--server`, and pass it a `Host` instead."""

    @server_option()
    @records_options
    @functools.wraps(command)
    def connected(server: str, **arguments: Any) -> None:
        with _errors_explained(), connect(server) as client:
            command(lifecycle.Host(**host_servers(client)), **arguments)

    return connected


def host_under_policy(
    client: "FhirClient",
    policy: str | None,
    profiles: Sequence[str],
    igs: Sequence[str],
    *,
    tokens: bool = True,
) -> "lifecycle.Host":
    """A host under the rules that `policy_options` name."""
    from fhir_proposals.proposal.policy import load_policy
    from fhir_proposals.proposal.validation.loading import load_profiles

    rules = None if policy is None else load_policy(policy)
    definitions, urls = load_profiles(profiles, igs)
    codes = terminology(rules.terminology if rules else None)
    return lifecycle.Host(
        **host_servers(client, tokens=tokens),
        policy=rules,
        profiles=tuple(urls),
        definitions=definitions,
        terminology=codes,
        probe_file=remembered("probed"),
    )


def under_policy(command: _Command) -> _Command:
    """As `on_server`, for a command that plans."""

    @server_option()
    @policy_options
    @functools.wraps(command)
    def connected(
        server: str, policy: str | None, profiles: Sequence[str], igs: Sequence[str], **others: Any
    ) -> None:
        with _errors_explained(), connect(server) as client:
            command(host_under_policy(client, policy, profiles, igs), **others)

    return connected


def forked(url: str | None) -> AbstractContextManager["FhirClient | None"]:
    """A client for `--fork-server`. It is never sent the token of the chart's server."""
    return nullcontext() if url is None else connect(url, "FHIR_FORK_")


@contextmanager
def _errors_explained() -> Iterator[None]:
    try:
        yield
    except Error as error:
        print_error(error, click.get_current_context().params["output_format"])
        raise


def opened(
    host: "lifecycle.Host",
    ref: str,
    author: str | None,
    reviewer: str | None,
    since: str | None = None,
) -> "lifecycle.Review":
    """The review that REF names: a stored one, or a file, which is reviewed synchronously."""
    looks_stored = host.local(ref) or (host.local(f"Task/{ref}") and not Path(ref).exists())
    if not looks_stored or ref == "-" or ref.lower().endswith((".json", ".xml")):
        return lifecycle.prepare(host, read_proposal(ref), author=author)
    if author is not None:
        raise click.UsageError("--author goes with a file. A stored proposal has its authors.")
    return lifecycle.open_review(host, ref, reviewer=reviewer, since=since)
