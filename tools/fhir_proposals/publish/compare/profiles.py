"""Compare two versions of a StructureDefinition by what their snapshots demand."""

import math
from collections.abc import Iterator, Mapping

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import extension_values
from fhir_proposals.publish.compare.model import (
    Difference,
    member_changes,
    rewordings,
    shown,
    value_change,
)
from fhir_proposals.publish.elements import (
    Element,
    cardinality,
    discriminators,
    parent_id,
    required_value,
)

Elements = Mapping[str, Element]

_STRENGTHS = ("example", "preferred", "extensible", "required")
_SLICING_RULES = ("open", "openAtEnd", "closed")
# These hold for every element or extension, whether or not a snapshot repeats them.
_EVERYWHERE = ("ele-1", "ext-1")
_WORDING = ("short", "definition", "comment", "requirements")
# What an instance means depends on these, so a change either way breaks.
_MEANING = ("contentReference", "defaultValue", "meaningWhenMissing", "orderMeaning")
_MAX_VALUE_SET = CORE_BASE + "elementdefinition-maxValueSet"


def compare_profiles(old: Resource, new: Resource, r4: Definitions) -> Iterator[Difference]:
    """Every difference between two structures, both with snapshots."""
    for key in ("type", "kind", "derivation", "baseDefinition", "abstract"):
        yield from value_change("", key, old.get(key), new.get(key), True)
    was, now = ([c["expression"] for c in side.get("context", ())] for side in (old, new))
    yield from member_changes("", "context", was, now, adding_breaks=False)
    was, now = (side.get("contextInvariant", ()) for side in (old, new))
    yield from member_changes("", "context invariant", was, now, adding_breaks=True)
    before, after = _elements(old), _elements(new)
    for key, element in after.items():
        if key in before:
            yield from _element_changes(key, before[key], element, r4)
            yield from rewordings(key, before[key], element, _WORDING)
        else:
            yield from _added(key, before, after, r4)
    for key in before:
        if key not in after:
            yield from _removed(key, before, after, r4)


def _elements(structure: Resource) -> Elements:
    return {e.get("id", e["path"]): e for e in structure["snapshot"]["element"]}


def _added(key: str, before: Elements, after: Elements, r4: Definitions) -> Iterator[Difference]:
    element = after[key]
    inherited = _inherited(element, before, r4)
    if "sliceName" in element or inherited is None:
        aspect = "slice" if "sliceName" in element else "element"
        demanded = element.get("min", 0) > 0 or element.get("mustSupport", False)
        # An instance may already hold more of what a new slice matches than the slice allows.
        limited = _most(element) < _most(inherited) if inherited else element.get("max") == "0"
        yield Difference(key, aspect, "", _outline(element), demanded or limited)
        if inherited is not None:
            yield from _invariants(key, inherited, element)
    elif not _tells_slices_apart(key, after):
        yield from _element_changes(key, inherited, element, r4)


def _removed(key: str, before: Elements, after: Elements, r4: Definitions) -> Iterator[Difference]:
    element = before[key]
    inherited = _inherited(element, after, r4)
    if "sliceName" in element:
        closed = after.get(parent_id(key), {}).get("slicing", {}).get("rules") == "closed"
        yield Difference(key, "slice", _outline(element), "", closed)
    elif inherited is None:
        yield Difference(key, "element", _outline(element), "", True)
    elif ":" not in key or key[: key.find(".", key.rindex(":"))] in after:  # its slice remains
        yield from _element_changes(key, element, inherited, r4)


def _inherited(element: Element, other: Elements, r4: Definitions) -> Element | None:
    """What the other version says of an element that its snapshot does not spell out."""
    if found := other.get(element["path"]):
        return found
    base = element.get("base", {}).get("path", "")
    structure = r4.structure(CORE_BASE + base.partition(".")[0])
    return _elements(structure).get(base) if structure else None


def _tells_slices_apart(key: str, elements: Elements) -> bool:
    """Whether the element only says which slice an item is in, and so turns nothing away."""
    if ":" not in key:
        return False
    sliced, _, rest = key.rpartition(":")
    path = rest.partition(".")[2]
    listed = elements.get(sliced, {}).get("slicing", {}).get("discriminator", ())
    return any(f"{item['path']}.".startswith(f"{path}.") for item in listed)


def _outline(element: Element) -> str:
    return f"{cardinality(element)} {_type_names(element)}".rstrip()


def _element_changes(key: str, old: Element, new: Element, r4: Definitions) -> Iterator[Difference]:
    narrower = new.get("min", 0) > old.get("min", 0) or _most(new) < _most(old)
    yield from value_change(key, "cardinality", cardinality(old), cardinality(new), narrower)
    if _allowed_types(old) != _allowed_types(new):
        yield Difference(
            key, "type", _type_names(old), _type_names(new), not _still_allows(old, new, r4)
        )
    yield from _required_value(key, old, new)
    yield from _binding(key, old.get("binding", {}), new.get("binding", {}))
    yield from _slicing(key, old, new)
    yield from _invariants(key, old, new)
    for flag, aspect in (("mustSupport", "must support"), ("isModifier", "modifier")):
        was, now = old.get(flag, False), new.get(flag, False)
        yield from value_change(key, aspect, was, now, now or flag == "isModifier")
    shorter = new.get("maxLength", math.inf) < old.get("maxLength", math.inf)
    yield from value_change(key, "maxLength", old.get("maxLength"), new.get("maxLength"), shorter)
    for bound in sorted(k for k in {*old, *new} if k.startswith(("minValue", "maxValue"))):
        yield from value_change(key, bound, old.get(bound), new.get(bound), bound in new)
    for name in sorted(k for k in {*old, *new} if k.startswith(_MEANING)):
        yield from value_change(key, name, old.get(name), new.get(name), True)
    for name in ("aggregation", "versioning"):
        had, has = ([t[name] for t in e.get("type", ()) if name in t] or None for e in (old, new))
        yield from value_change(key, name, had, has, has is not None)


def _most(element: Element) -> float:
    return math.inf if element.get("max", "*") == "*" else int(element["max"])


def _allowed_types(element: Element) -> set[tuple[str, str, str]]:
    """Each type with one profile and one target; an empty one allows any."""
    return {
        (kind.get("code", ""), profile, "" if target == CORE_BASE + "Resource" else target)
        for kind in element.get("type", ())
        for profile in kind.get("profile") or [""]
        for target in kind.get("targetProfile") or [""]
    }


def _still_allows(old: Element, new: Element, r4: Definitions) -> bool:
    def covers(wide: tuple[str, str, str], narrow: tuple[str, str, str]) -> bool:
        is_a = wide[0] == narrow[0] or (wide[0] == "Resource" and narrow[0] in r4.resource_types)
        return is_a and wide[1] in ("", narrow[1]) and wide[2] in ("", narrow[2])

    allowed = _allowed_types(new)
    return all(any(covers(now, was) for now in allowed) for was in _allowed_types(old))


def _type_names(element: Element) -> str:
    def name(kind: Element) -> str:
        urls = [*kind.get("profile", ()), *kind.get("targetProfile", ())]
        inner = " | ".join(url.rpartition("/")[2] for url in urls)
        return f"{kind['code']}({inner})" if inner else str(kind.get("code", ""))

    return ", ".join(map(name, element.get("type", ())))


def _required_value(key: str, old: Element, new: Element) -> Iterator[Difference]:
    was, now = required_value(old), required_value(new)
    if was is None and now is None:
        return
    if was and now and was[0] != now[0]:
        # On a primitive the two mean the same.
        breaking = not _implies(was[1], now[1]) or (now[0] == "fixed" and isinstance(now[1], dict))
        before, after = (f"{kind} {shown(value)}" for kind, value in (was, now))
        yield Difference(key, "pattern", before, after, breaking)
        return
    kind = next(found[0] for found in (now, was) if found)
    relaxed = now is None or (was is not None and kind == "pattern" and _implies(was[1], now[1]))
    aspect = "pattern" if kind == "pattern" else "fixed value"
    yield from value_change(key, aspect, was and was[1], now and now[1], not relaxed)


def _implies(old: object, new: object) -> bool:
    """Whether all that matched the old pattern matches the new one."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in old and _implies(old[key], part) for key, part in new.items())
    if isinstance(old, list) and isinstance(new, list):
        return all(any(_implies(item, part) for item in old) for part in new)
    return same(old, new)


def _binding(key: str, old: Element, new: Element) -> Iterator[Difference]:
    def text(binding: Element) -> str:
        return f"{binding['strength']} {binding.get('valueSet', '')}".rstrip() if binding else ""

    was, now = (_STRENGTHS.index(b.get("strength", "example")) for b in (old, new))
    constrains = now >= _STRENGTHS.index("extensible")
    breaking = constrains and (now > was or old.get("valueSet") != new.get("valueSet"))
    yield from value_change(key, "binding", text(old), text(new), breaking)
    had, has = (next(iter(extension_values(b, _MAX_VALUE_SET)), None) for b in (old, new))
    yield from value_change(key, "maxValueSet", had, has, has is not None)


def _slicing(key: str, old: Element, new: Element) -> Iterator[Difference]:
    def text(element: Element) -> str:
        if not (slicing := element.get("slicing")):
            return ""
        order = ["ordered"] if slicing.get("ordered") else []
        return ", ".join([slicing["rules"], *order, *discriminators(element)])

    was, now = old.get("slicing", {}), new.get("slicing", {})
    before, after = (_SLICING_RULES.index(s.get("rules", "open")) for s in (was, now))
    breaking = (
        after > before
        or now.get("ordered", False) > was.get("ordered", False)
        or bool(was and now and discriminators(old) != discriminators(new))
    )
    yield from value_change(key, "slicing", text(old), text(new), breaking)


def _invariants(key: str, old: Element, new: Element) -> Iterator[Difference]:
    def text(invariant: Element) -> str:
        return f"{invariant['severity']}: {invariant.get('expression', '')}" if invariant else ""

    before, after = (
        {i["key"]: i for i in element.get("constraint", ()) if i["key"] not in _EVERYWHERE}
        for element in (old, new)
    )
    for name in before | after:
        was, now = before.get(name, {}), after.get(name, {})
        breaking = now.get("severity") == "error"
        yield from value_change(key, f"invariant {name}", text(was), text(now), breaking)
        if was and now:
            yield from rewordings(f"{key} {name}", was, now, ("human", "requirements"))
