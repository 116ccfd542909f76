"""Read from a slice's definition what each discriminator demands of an item."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.lookup import choice, objects
from fhir_proposals.fhir.validation.checks.bindings import Binding, bindings_of, holds
from fhir_proposals.fhir.validation.checks.values import expected_value, fits, misfit
from fhir_proposals.fhir.validation.nodes import Node
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.wording import listed, quoted

# One step of the simple FHIRPath that a discriminator may use: a name, and any argument.
_STEP = r"""([$\w]+)(?:\[x\])?(?:\(\s*['"]?(.*?)['"]?\s*\))?(?:\.|$)"""


class Demand(NamedTuple):
    """What an item must have at one path to be in a slice."""

    path: str
    description: str
    test: Callable[[Run, list[Node]], bool | None]
    """Given what the path selects. None if that cannot be told."""
    literal: str | None = None
    """The one string that passes, if it is as simple as that."""
    profiles: dict[str, Element | None] | None = None


class _Place(NamedTuple):
    """What a slice says of one path: in definitions, and inside their parents' patterns."""

    elements: list[Element]
    values: list[Any]


def demand_of(catalog: Catalog, element: Element, kind: str, path: str) -> Demand | None:
    """What a slice demands for one discriminator, or None if it says nothing there."""
    path = path.replace("[x]", "")
    steps = re.findall(_STEP, path)
    resolves = bool(steps) and steps[-1][0] == "resolve"
    place = _Place([element], [])
    for name, argument in steps[:-1] if resolves and kind in ("type", "profile") else steps:
        place = _step(catalog, place, name, argument)
    if any(each.max == 0 for each in place.elements) and place.elements != [element]:
        return Demand(path, f"no {path}", lambda _, found: not found)
    if kind == "exists":
        required = any(each.min for each in place.elements)
        return Demand(path, path, lambda _, found: bool(found)) if required else None
    if kind == "type":
        return _type_demand(catalog, place, path, resolves)
    if kind == "profile":
        return _profile_demand(catalog, place, path, resolves)
    return _value_demand(catalog, place, path)


def _roots(catalog: Catalog, element: Element, key: str) -> list[Element]:
    urls = [url for _, declared in element.types() for url in declared.get(key, ())]
    return list(filter(None, (catalog.profiled_element(element, url) for url in urls)))


def _with_profiles(catalog: Catalog, elements: Iterable[Element]) -> Iterator[Element]:
    for element in elements:
        yield element
        if len(roots := _roots(catalog, element, "profile")) == 1:
            yield roots[0]
        elif not element.children and len(names := dict(element.types())) == 1:
            # A snapshot leaves out the children of a type that it does not constrain.
            yield from (p.root for name in names if (p := catalog.profile(CORE_BASE + name)))


def _values(catalog: Catalog, place: _Place) -> list[Any]:
    stated = (expected_value(each)[0] for each in _with_profiles(catalog, place.elements))
    return [*place.values, *(value for value in stated if value is not None)]


def _extension_url(catalog: Catalog, element: Element) -> str | None:
    """The URL of the extension that an element is, whether or not its definition is loaded."""
    # A profile of an extension keeps the URL of the extension that it constrains.
    for source in _with_profiles(catalog, [element]):
        if "url" in source.children and (url := expected_value(source.children["url"])[0]):
            return str(url)
    urls = element.declared(("Extension",), "profile")
    return urls[0].partition("|")[0] if len(urls) == 1 else None


def _step(catalog: Catalog, place: _Place, name: str, argument: str) -> _Place:
    if name == "$this":
        return place
    if name == "resolve":
        roots = [root for e in place.elements for root in _roots(catalog, e, "targetProfile")]
        return _Place(roots if len(roots) == 1 else [], [])
    if name in ("ofType", "as"):
        wanted = argument.removeprefix("FHIR.")
        typed = [s for e in place.elements for s in e.slices if wanted in dict(s.types())]
        return _Place([*place.elements, *typed], place.values)
    if name == "url" and (urls := [u for e in place.elements if (u := _extension_url(catalog, e))]):
        return _Place([], urls[:1])
    parents = _with_profiles(catalog, place.elements)
    children = [child for parent in parents for child in _children_named(parent, name)]
    slices = [each for child in children for each in child.slices]
    if name == "extension" and argument:
        named = [each for each in slices if _extension_url(catalog, each) == argument]
        return _Place([*named, *(part for each in named for part in each.slices if part.min)], [])
    telling = [each for child in children for each in child.slices if _binds_all(child, each)]
    inner = [item for value in _values(catalog, place) for item in _inside(value, name)]
    return _Place([*children, *telling], inner)


def _children_named(parent: Element, name: str) -> Iterator[Element]:
    """Some snapshots name a choice by its key."""
    for key, child in parent.children.items():
        if key == name or (key.startswith(name) and _is_choice(child)):
            yield child


def _binds_all(sliced: Element, part: Element) -> bool:
    """Whether a slice speaks for its element: it is required, or is a choice's only one."""
    return bool(part.min or (_is_choice(sliced) and sliced.slices == [part] and part.max))


def _inside(value: Any, name: str) -> list[Any]:
    """What a fixed value or a pattern has under a name."""
    if not isinstance(value, dict):
        return []
    found = choice(value, name)[1] if name == "value" and name not in value else value.get(name)
    if found is None:
        return []
    return found if isinstance(found, list) else [found]


def _is_choice(element: Element) -> bool:
    definition = element.definition
    return str(definition.get("base", definition)["path"]).endswith("[x]")


def _value_demand(catalog: Catalog, place: _Place, path: str) -> Demand | None:
    subject = "the value" if path == "$this" else path
    values = _values(catalog, place)
    if expected := [value for n, value in enumerate(values) if value not in values[:n]]:
        literal = expected[0] if len(expected) == 1 and isinstance(expected[0], str) else None
        description = f"{subject} {listed(map(quoted, expected), 'and')}"
        return Demand(path, description, partial(_has_values, expected), literal)
    for element in _with_profiles(catalog, place.elements):
        for binding in bindings_of(element, "", catalog.definitions):
            if binding.required:
                return Demand(path, f"{subject} from {binding.url}", partial(_has_member, binding))
    return None


def _has_values(expected: list[Any], _: Run, found: list[Node]) -> bool:
    return all(any(fits(node.value, value) for node in found) for value in expected)


def _has_member(binding: Binding, run: Run, found: list[Node]) -> bool | None:
    answers = [holds(run, binding, node) for node in found]
    return True if True in answers else None if None in answers else False


def _type_demand(catalog: Catalog, place: _Place, path: str, resolves: bool) -> Demand | None:
    narrowest: list[str] = []
    for element in place.elements:
        names = []
        for name, declared in element.types():
            urls = declared.get("targetProfile" if resolves else "profile", ())
            named = list(filter(None, map(catalog.type_of_profile, urls)))
            names += named if resolves or (named and name == "Resource") else [name]
        if names and (not narrowest or len(names) < len(narrowest)):
            narrowest = names
    if not narrowest:
        return None
    description = f"{'the' if path == '$this' else path + ' of'} type {listed(narrowest)}"
    return Demand(path, description, partial(_has_type, frozenset(narrowest)))


def _has_type(names: frozenset[str], run: Run, found: list[Node]) -> bool:
    for node in found:
        kind = run.definitions.type(node.type)
        # A choice tells code from string and Age from Quantity, though one derives from the other.
        if node.type in names or (kind and kind.kind == "resource" and names & set(kind.lineage)):
            return True
    return False


def _profile_demand(catalog: Catalog, place: _Place, path: str, resolves: bool) -> Demand | None:
    key = "targetProfile" if resolves else "profile"
    urls = [
        u for e in place.elements for d in objects(e.definition, "type") for u in d.get(key, ())
    ]
    if not urls:
        return _type_demand(catalog, place, path, resolves)
    profiles = {url: p.root if (p := catalog.profile(url)) else None for url in urls}
    description = f"{'a value' if path == '$this' else path} that conforms to {listed(profiles)}"
    return Demand(path, description, partial(_conforms, profiles), profiles=profiles)


def candidates(
    run: Run, node: Node, profiles: dict[str, Element | None]
) -> dict[str, Element | None]:
    """The loaded profiles that are for a value's type."""
    kind = run.definitions.type(node.type)
    lineage = kind.lineage if kind else ()
    return {url: root for url, root in profiles.items() if root and root.profile.type in lineage}


def _conforms(profiles: dict[str, Element | None], run: Run, found: list[Node]) -> bool | None:
    for node in found:
        if (fitting := candidates(run, node, profiles)) and not misfit(run, node, fitting):
            return True
    return None if found and None in profiles.values() else False
