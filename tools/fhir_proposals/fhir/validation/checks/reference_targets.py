"""Find what a Reference points at, and check that its element allows that."""

import re
from functools import partial
from typing import NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.references import ID
from fhir_proposals.fhir.validation.checks.resolution import (
    contained_target,
    entries_at,
    parameter_target,
    surroundings,
    url_in_bundle,
)
from fhir_proposals.fhir.validation.checks.urls import is_absolute
from fhir_proposals.fhir.validation.checks.values import misfit
from fhir_proposals.fhir.validation.nodes import Node, at
from fhir_proposals.fhir.validation.primitives import UUID, matcher
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import listed, quoted

_PLAIN = re.compile(rf"([A-Z][A-Za-z]+)/{ID}|{UUID}").fullmatch
_PARAMETER = r"[_A-Za-z][\w.:-]*=[^=&]*"
_QUERY = rf"{_PARAMETER}(?:&{_PARAMETER})*+&?"
_RELATIVE = re.compile(rf"(?a)([A-Za-z]+)(?:/{ID}|\?[_A-Za-z][\w.:-]*+=[!-%'-<>-~]*+)").fullmatch
_NOWHERE = (None, None, None)
_RESPONSES = ("batch-response", "transaction-response")
_ONE_ENTRY = "Give each entry its own fullUrl, or name a version."


class Targets(NamedTuple):
    """What one definition lets a Reference point at."""

    label: str
    types: tuple[str, ...]
    """Empty if any will do."""
    profiles: dict[str, str | None]
    """Each target profile with its type, or None if it is not loaded."""
    aggregation: tuple[str, ...]


def check_for(subject: Subject) -> Check:
    """The check of a subject that is a Reference."""
    found: list[Targets] = []
    # A profile's demands are the narrower, so they are the ones to report.
    for element in reversed(subject.elements):
        targets = _targets(subject, element)
        if any(targets[1:]) and all(targets[1:] != other[1:] for other in found):
            found.append(targets)
    # The types of which nothing more is asked, as long as the target is not at hand.
    sufficient = subject.catalog.definitions.resource_types
    for demand in found:
        if demand.aggregation or None in demand.profiles.values():
            sufficient = frozenset()
        elif demand.types:
            sufficient &= set(demand.types)
    return partial(_check, tuple(found), sufficient)


def _targets(subject: Subject, element: Element) -> Targets:
    urls = element.declared(("Reference",), "targetProfile")
    profiles = {url: subject.catalog.type_of_profile(url) for url in urls}
    types = tuple(dict.fromkeys(filter(None, profiles.values())))
    if None in profiles.values() or "Resource" in types or "DomainResource" in types:
        types = ()
    if all(url.partition("|")[0] == f"{CORE_BASE}{name}" for url, name in profiles.items()):
        profiles = {}
    aggregation = tuple(element.declared(("Reference",), "aggregation"))
    return Targets(element.profile.label, types, profiles, aggregation)


def _check(demands: tuple[Targets, ...], sufficient: frozenset[str], run: Run, node: Node) -> None:
    reference, stated = node.value.get("reference"), node.value.get("type")
    # Outside a Bundle and Parameters there is nothing for a reference to resolve to.
    is_alone = (run.scope.surroundings or surroundings(run)) == _NOWHERE
    relative = _RELATIVE(reference) if is_alone and type(reference) is str else None
    if relative and relative[1] in sufficient and stated in (None, relative[1]):
        return
    target, actual = None, ""
    if type(reference) is str and reference:
        target, actual = _follow(run, node, reference)
    else:
        reference = ""
    if type(stated) is str:
        if actual and stated != actual:
            message = f"type is {quoted(stated)}, but the reference is to a {actual}."
            run.report("reference-type", at(node, "type"), message, f'Write "{actual}".')
            return
        if stated in run.definitions.resource_types or reference:
            actual = stated.removeprefix(CORE_BASE)
    for demand in demands:
        if actual and demand.types and actual not in demand.types:
            message = f"{demand.label} allows a reference to {listed(demand.types)} here"
            # HL7's validator takes the type only from a target or from the path of a URL.
            is_certain = bool(target or (reference and not reference.startswith(actual + "?")))
            message += f", not to {quoted(actual)[1:-1]}."
            run.report("reference-type", node, message, severity=None if is_certain else "warning")
            return
        if demand.profiles and target:
            _check_profiles(run, node, target, demand)
        elif actual and None in demand.profiles.values() and actual not in demand.profiles.values():
            unknown = listed((url for url, name in demand.profiles.items() if not name), "and")
            message = f"Whether this may refer to a {actual} depends on {unknown}, not loaded here."
            run.report("unchecked", node, message)
        if demand.aggregation and reference:
            _check_aggregation(run, node, target, demand)


def target_of(run: Run, node: Node) -> Node | None:
    """The resource that a Reference points at, if it is at hand."""
    reference = text(node.value, "reference")
    return _follow(run, node, reference)[0] if reference else None


def _follow(run: Run, node: Node, reference: str) -> tuple[Node | None, str]:
    """The resource that a reference names, if it is at hand, and its type, if that is known."""
    if reference[0] == "#":
        target = _follow_local(run, node, reference[1:])
        return target, _type_of(target)
    plain = _PLAIN(reference)
    named = (plain[1] or "") if plain else _type_named(run, node, reference)
    if named is None:
        return None, ""
    named = named if named in run.definitions.resource_types else ""
    target = _follow_nearby(run, node, reference, bool(plain))
    if target is None:
        return None, named
    if named and _type_of(target) not in ("", named):
        message = f"The reference names a {named}, but the entry at that URL is a {target.type}."
        run.report("reference-type", at(node, "reference"), message)
        return None, ""
    return target, _type_of(target) or named


def _type_named(run: Run, node: Node, reference: str) -> str | None:
    """The part of a reference that would be its type. None if the reference is malformed."""
    where = at(node, "reference")
    path, is_search, query = reference.partition("?")
    if not matcher(r"(?a)\S+")(reference):
        run.report("reference", where, "A reference cannot hold white space.")
        return None
    if is_search and path in run.definitions.resource_types:
        if matcher(_QUERY)(query):
            return path
        run.report("reference", where, "This search is not name=value pairs.")
        return None
    parts = path.rstrip("/").split("/")
    place = -4 if len(parts) > 3 and parts[-2] == "_history" else -2
    return parts[place] if len(parts) > 1 else ""


def _type_of(target: Node | None) -> str:
    return target.type if target and target.type != "Resource" else ""


def _follow_local(run: Run, node: Node, name: str) -> Node | None:
    run.scope.local_references.add(name)
    target = contained_target(run, name)
    if target is None and run.scope.root.type in run.definitions.resource_types:
        message = f"No contained resource has the id {quoted(name)}."
        run.report(
            "ref-1", node, message if name else 'Only a contained resource can refer to "#".'
        )
    return target


def _follow_nearby(run: Run, node: Node, reference: str, is_plain: bool) -> Node | None:
    parameters, entry, bundle = run.scope.surroundings or surroundings(run)
    if parameters and (target := parameter_target(run, parameters, reference)):
        return target
    full_url = entry.value.get("fullUrl") if entry else None
    is_ordinary = is_plain and (bundle is None or type(full_url) is str)
    if not is_ordinary and not _can_resolve(run, node, reference, entry, bundle):
        return None
    matches = bundle and entries_at(run, bundle, url_in_bundle(reference, full_url or ""))
    if not matches:
        return None
    if len(matches) > 1:
        run.report("reference", node, "Several entries of the Bundle are at this URL.", _ONE_ENTRY)
    target = at(matches[0], "resource")
    return target if isinstance(target.value, dict) else None


def _can_resolve(
    run: Run, node: Node, reference: str, entry: Node | None, bundle: Node | None
) -> bool:
    """Whether a reference has the form and the base that it needs where it is."""
    bundle_type = text(bundle and bundle.value, "type")
    has_base = entry is not None and bool(text(entry.value, "fullUrl"))
    if entry and "fullUrl" not in entry.value and bundle_type not in _RESPONSES:
        message = "This entry's resource refers to others, so the entry needs a fullUrl."
        run.report("full-url", entry, message)
    if is_absolute(reference):
        return entry is None or has_base or "fullUrl" not in entry.value
    is_conditional = reference.partition("?")[0] in run.definitions.resource_types
    is_conditional &= "?" in reference
    parts = reference.split("/")
    is_formed = len(parts) in (2, 4) and all(parts) and not is_conditional
    if bundle and entry is None:
        if bundle_type not in _RESPONSES and node.parent.key != "signature":
            message = "A Reference outside the entries' resources cannot be relative."
            hint = "No fullUrl gives it a base. Make it absolute, or point with a uri instead."
            run.report("reference", node, message, hint)
    elif not is_formed and not (is_conditional and bundle_type in ("", "transaction", "batch")):
        message = "A relative reference is Type/id or Type/id/_history/version."
        severity: Severity = "error" if has_base else "warning"
        run.report("reference", at(node, "reference"), message, severity=severity)
    return is_formed and has_base


def _check_profiles(run: Run, node: Node, target: Node, demand: Targets) -> None:
    lineage = run.definitions.known_type(target.type).lineage
    candidates = {
        url: profile.root if (profile := run.catalog.profile(url)) else None
        for url, name in demand.profiles.items()
        if name is None or name in lineage
    }
    if target.type != "Resource" and candidates and (cause := misfit(run, target, candidates)):
        message = f"What this refers to must conform to {listed(candidates)}. {cause}"
        run.report("reference-profile", node, message)


def _check_aggregation(run: Run, node: Node, target: Node | None, demand: Targets) -> None:
    if node.value["reference"].startswith("#"):
        modes = {"contained"}
    else:
        modes = {"referenced", "bundled"} if target else {"referenced"}
    if modes.isdisjoint(demand.aggregation):
        message = f"{demand.label} requires the target to be {listed(demand.aggregation)}."
        run.report("reference-aggregation", node, message)
