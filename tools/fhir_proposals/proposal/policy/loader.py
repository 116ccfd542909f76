"""Read a policy file. Every mistake is an error with its line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from hashlib import sha256
from itertools import pairwise
from os import PathLike
from pathlib import Path

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.documents import display_name, read_bytes
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import decode
from fhir_proposals.guide import SourceError
from fhir_proposals.guide.source import Source, parse_source
from fhir_proposals.proposal.changes import Names
from fhir_proposals.proposal.policy.demands import TIERS, Demands
from fhir_proposals.proposal.policy.model import (
    CompletenessRule,
    Denial,
    DriftRule,
    Policy,
    ProfileRule,
    RiskRule,
    Scope,
    SearchRule,
    url_of,
)
from fhir_proposals.proposal.policy.scopes import SCOPE_KEYS, ScopeReader, texts

FORMAT_VERSION = "1"
MAX_POLICY_BYTES = 1024 * 1024
STARTER = Path(__file__).with_name("starter.yaml")
"""The file of the starter policy, which applies when no other is given."""

_BUILT_IN = ("starter", "us-core")
"""Each extends the one before it."""
_SETTINGS = (
    "url revision extends expiry decisions-protected default-risk tiers ignore-edits terminology"
    " false-narratives"
)
_DEMANDS = "reviewers qualifications independent"
_SECTIONS = "allow deny risk drift duplicates completeness watch profiles"
_EXPIRY = re.compile(r"([1-9][0-9]{0,3})\s*(minute|hour|day|week)s?")
_URI = re.compile(r"[a-z][a-z0-9+.-]*:[^\s|]+")
_PER_WRITE = re.compile(r"%\W*(before|after)")

_Fields = Mapping[str, Source]


class PolicyError(CannotRun):
    """A policy file has a mistake. The message starts with the file and line."""


@cache
def _built_in(name: str) -> Policy:
    file = STARTER.with_stem(name)
    return _policy(file.read_bytes(), file, ScopeReader(core(), check=False))


def open_policy(policy: Policy | PathLike[str] | str | None) -> Policy:
    """The policy for a public function's argument: itself, a file's, or else the starter."""
    if isinstance(policy, str | PathLike):
        return load_policy(policy)
    if not isinstance(policy, Policy | None):
        raise TypeError(f"`policy` is a `Policy` or a file's path, not a {type(policy).__name__}.")
    return policy or _built_in("starter")


def load_policy(path: PathLike[str] | str) -> Policy:
    """Read a policy file."""
    return parse_policy(read_bytes(path), display_name(path))


def parse_policy(text: bytes | str, name: str = "policy") -> Policy:
    """Read a policy's YAML. `name` stands for it in messages."""
    if len(text) > MAX_POLICY_BYTES:
        raise PolicyError(f"{name}: A policy may be at most {MAX_POLICY_BYTES // 2**20} MB.")
    try:
        return _policy(text, Path(name), ScopeReader(core()))
    except SourceError as error:
        # YAML reserves the character with which FHIRPath starts its variables.
        hint = " A value that starts with % needs double quotes, and indentation is spaces."
        raise PolicyError(f"{error}{hint * ('start any token' in str(error))}") from None


def _policy(written: bytes | str, file: Path, reader: ScopeReader) -> Policy:
    source = parse_source(written, file, {})
    text = decode(written)
    _check_version(source)
    top = source.fields("version", f"{_SETTINGS} {_SECTIONS}")
    base = Policy()
    if "extends" in top:
        names = [name.choice(_BUILT_IN, "policy") for name in texts(top["extends"])]
        base = _built_in(max(names, key=_BUILT_IN.index))

    def choice(key: str, allowed: tuple[str, ...], what: str) -> str:
        return top[key].choice(allowed, what) if key in top else ""

    def listed(section: str) -> list[Source]:
        return top[section].items() if section in top and top[section].node.value != [] else []

    def rules(section: str, required: str, optional: str = "") -> Iterator[tuple[Scope, _Fields]]:
        for rule in listed(section):
            shared = " ".join(key for key in SCOPE_KEYS.split() if key not in required.split())
            fields = rule.fields(required, f"{shared} {optional}")
            scope = reader.scope(rule, fields)
            if section == "allow" and scope.types is None:
                rule.fail("An 'allow' rule must name its types.")
            yield scope, fields

    return Policy(
        name=file.name,
        url=_url(top["url"]) if "url" in top else url_of(file.name),
        revision=top["revision"].id() if "revision" in top else _hash_of(text),
        source=text,
        ignored_edits=_ignored(top["ignore-edits"], reader) if "ignore-edits" in top else (),
        allow=(*base.allow, *(scope for scope, _ in rules("allow", "actions"))),
        deny=(*base.deny, *(Denial(s, f["reason"].text()) for s, f in rules("deny", "reason"))),
        risk=(
            *base.risk,
            *(
                RiskRule(scope, _demands(fields, Demands(fields["tier"].choice(TIERS, "tier"))))
                for scope, fields in rules("risk", "tier", _DEMANDS)
            ),
        ),
        drift=(
            *base.drift,
            *(
                DriftRule(scope, fields["mode"].choice(("pin", "rebase"), "mode") == "pin")
                for scope, fields in rules("drift", "mode")
            ),
        ),
        duplicates=(
            *base.duplicates,
            *(
                _duplicates(s, f, reader)
                for s, f in rules("duplicates", "types search", "same same-if-given match unless")
            ),
        ),
        completeness=(
            *base.completeness,
            *(_completeness(s, f, reader) for s, f in rules("completeness", "require reason")),
        ),
        watch=(
            *base.watch,
            *(
                replace(reader.search(fields["search"], scope), reason=fields["reason"].text())
                for scope, fields in rules("watch", "search reason")
            ),
        ),
        profiles=(*base.profiles, *(_profile(rule, reader) for rule in listed("profiles"))),
        terminology=_server(top["terminology"]) if "terminology" in top else None,
        allows_false_narratives=choice("false-narratives", ("deny", "flag"), "value") == "flag",
        default_risk=choice("default-risk", TIERS, "tier") or base.default_risk,
        tiers=_tiers(top["tiers"], base) if "tiers" in top else base.tiers,
        expiry=_expiry(top["expiry"]) if "expiry" in top else base.expiry,
        decisions_protected=(
            _is_true(top["decisions-protected"])
            if "decisions-protected" in top
            else base.decisions_protected
        ),
    )


def _check_version(source: Source) -> None:
    """Before anything else, since a later format may have keys that this one lacks."""
    version = next((value for key, value in source.pairs() if key.text() == "version"), None)
    if version is None:
        source.fail(f"A policy must say which format it is in. Add 'version: {FORMAT_VERSION}'.")
    if version.text() != FORMAT_VERSION:
        version.fail(
            f"This release reads policy format {FORMAT_VERSION}, not '{version.text()}'."
            " Correct the version, or upgrade."
        )


def _url(source: Source) -> str:
    if not _URI.fullmatch(source.text()):
        source.fail("'url' must be an absolute URI with no '|'. A version goes in 'revision'.")
    return source.text()


def _hash_of(text: str) -> str:
    """The same on every system, whatever line endings the file was checked out with."""
    return sha256("\n".join(text.splitlines()).encode()).hexdigest()[:12]


def _ignored(source: Source, reader: ScopeReader) -> tuple[tuple[str, Names], ...]:
    paths = reader.paths(source, None)
    if any(not names or names[0] == "meta" for _, names in paths):
        source.fail("'ignore-edits' takes elements: neither a whole type, nor security labels.")
    return paths


def _duplicates(scope: Scope, fields: _Fields, reader: ScopeReader) -> SearchRule:
    rule = reader.search(fields["search"], scope, own_type=True)
    same, if_given = (
        tuple(names for _, names in reader.paths(fields[key], scope.types)) if key in fields else ()
        for key in ("same", "same-if-given")
    )
    expressions = (fields[k].text() for k in ("when", "search", "match", "unless") if k in fields)
    read = partial(reader.expression, types=scope.types)
    return replace(
        rule,
        words=frozenset(re.findall(r"\w+", " ".join(expressions))),
        same=same,
        same_if_given=if_given,
        match=read(fields["match"], own=(), test=False) if "match" in fields else None,
        unless=read(fields["unless"], own=("after", "existing")) if "unless" in fields else None,
    )


def _profile(rule: Source, reader: ScopeReader) -> ProfileRule:
    fields = rule.fields("types profile", "when optional")
    scope = reader.scope(rule, {"types": fields["types"]})
    if "when" in fields:
        scope = replace(scope, when=reader.expression(fields["when"], scope.types, own=()))
    optional = "optional" in fields and _is_true(fields["optional"])
    return ProfileRule(scope, fields["profile"].text(), optional)


def _server(source: Source) -> str:
    if not re.fullmatch(r"https?://\S+", source.text()):
        source.fail("'terminology' must be a server's base URL, such as https://tx.fhir.org/r4.")
    return source.text()


def _completeness(scope: Scope, fields: _Fields, reader: ScopeReader) -> CompletenessRule:
    together = ("created", "updated", "originals", "deleted")
    require = reader.expression(fields["require"], scope.types, has_focus=False, others=together)
    per_write = _PER_WRITE.search(fields["require"].text()) is not None
    return CompletenessRule(scope, require, fields["reason"].text(), per_write)


def _demands(fields: _Fields, base: Demands) -> Demands:
    if "reviewers" in fields:
        if not re.fullmatch("[1-9]", fields["reviewers"].text()):
            fields["reviewers"].fail("'reviewers' must be a whole number from 1 to 9.")
        base = replace(base, reviewers=int(fields["reviewers"].text()))
    if "qualifications" in fields and fields["qualifications"].node.value != []:
        names = {name.text() for name in texts(fields["qualifications"])}
        base = replace(base, qualifications=tuple(sorted(names)))
    if "independent" in fields:
        base = replace(base, independent=_is_true(fields["independent"]))
    return base


def _tiers(source: Source, base: Policy) -> dict[str, Demands]:
    tiers = {name: base.tier(name) for name in TIERS}
    for name, tier in source.fields("", " ".join(TIERS)).items():
        tiers[name] = _demands(tier.fields("", _DEMANDS), tiers[name])
    for lower, higher in pairwise(tiers.values()):
        if higher.reviewers < lower.reviewers:
            source.fail(
                f"The {higher.risk} tier needs fewer reviewers than the {lower.risk} tier, so a"
                " riskier change would be easier to approve."
            )
    return tiers


def _expiry(source: Source) -> timedelta:
    match = _EXPIRY.fullmatch(source.text())
    if match is None:
        source.fail("Write 'expiry' as a number of minutes, hours, days or weeks: 7 days.")
    return timedelta(**{f"{match[2]}s": int(match[1])})


def _is_true(source: Source) -> bool:
    return source.known(source.text().lower(), ("true", "false"), "value") == "true"
