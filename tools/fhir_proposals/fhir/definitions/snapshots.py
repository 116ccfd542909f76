"""Generate a profile's snapshot by laying its differential over its base."""

import re
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field

from fhir_proposals.fhir.definitions.protocol import DefinitionSource
from fhir_proposals.fhir.definitions.types import CORE_BASE, type_name
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, clone
from fhir_proposals.fhir.ordering import in_order

_RELATIVE_LINK = re.compile(r"\]\((?=[\w-]+\.html)")
_R4_LINK = "](http://hl7.org/fhir/R4/"
_ADDED_TO = ("constraint", "condition", "alias", "mapping", "example", "extension")
_ONE_OF = ("fixed", "pattern", "minValue", "maxValue", "defaultValue")
_BY_URL = {"discriminator": [{"type": "value", "path": "url"}], "ordered": False, "rules": "open"}
_BY_TYPE = {**_BY_URL, "discriminator": [{"type": "type", "path": "$this"}], "rules": "closed"}
# The URLs whose snapshots are being made. An element may be typed as the profile that it is in.
_UNDER_WAY: ContextVar[tuple[str, ...]] = ContextVar("under_way", default=())


class SnapshotError(CannotRun):
    """A differential does not fit its base. `element` is the id of the element at fault."""

    def __init__(self, url: str, element: str, reason: str) -> None:
        super().__init__(url, element, reason)
        self.url = url
        self.element = element
        self.reason = reason

    def __str__(self) -> str:
        return f"The profile {self.url} cannot be used. {self.element}: {self.reason}"


class _Misfit(Exception):
    """Why one element of the differential cannot be applied."""


class _NoSuchElement(_Misfit):
    """The differential names an element that the base does not have."""


@dataclass
class _Node:
    """An element. Its id and path follow from its place, and are written last."""

    name: str
    element: Resource
    children: dict[str, "_Node"] = field(default_factory=dict)
    slices: dict[str, "_Node"] = field(default_factory=dict)
    inherited: "_Node | None" = None
    """The element as the base has it."""
    is_stated: bool = False
    """Whether the differential has this very element, and not only its slices or children."""
    named_slices: dict[str, bool] = field(default_factory=dict)
    """The slices that the differential reaches, and whether by a key such as `valueQuantity`."""

    def copy(self) -> "_Node":
        children = {name: child.copy() for name, child in self.children.items()}
        slices = {name: one.copy() for name, one in self.slices.items()}
        return _Node(self.name, dict(self.element), children, slices, self)


def laid_over_base(
    profile: Resource,
    definitions: DefinitionSource,
    *,
    strict: bool = True,
    strays: list[str] | None = None,
) -> Resource:
    """A copy of a StructureDefinition, with a snapshot. Raises `SnapshotError`.

    Without `strict`, a cardinality that is wider than the base's is let through, as HL7's tools do.
    Given `strays`, an element that the base does not have is left out, and its id is added there.
    """
    url, place = profile.get("url", "without a URL"), "baseDefinition"
    outer = _UNDER_WAY.set((*_UNDER_WAY.get(), url))
    try:
        root = _tree(profile.get("baseDefinition", ""), definitions).copy()
        differential = profile.get("differential", {}).get("element", [])
        if profile.get("derivation") == "specialization":
            root.name = differential[0]["path"].partition(".")[0]
        for place, change in _with_ids(differential):
            try:
                _apply(root, place, change, profile, definitions, strict)
            except _NoSuchElement:
                if strays is None:
                    raise
                strays.append(place)
    except _Misfit as misfit:
        raise SnapshotError(url, place, str(misfit)) from None
    except RecursionError:
        raise SnapshotError(url, place, "the profile is defined in terms of itself.") from None
    except (LookupError, TypeError, AttributeError, ValueError):
        reason = "this is not a well-formed definition. Validate the profile to see why."
        raise SnapshotError(url, place, reason) from None
    finally:
        _UNDER_WAY.reset(outer)
    elements = clone(list(_flatten(root, root.name, root.name)))
    result: Resource = in_order({**profile, "snapshot": {"element": elements}}, definitions)
    return result


def _tree(url: str, definitions: DefinitionSource) -> _Node:
    structure = definitions.structure(url)
    if structure is None:
        raise _Misfit(f"'{url}' is not loaded. {definitions.where_to_get()}")
    prose = _prose(structure["url"], definitions)
    nodes: dict[str, _Node] = {}
    for element_id, element in _with_ids(structure["snapshot"]["element"]):
        parent, _, last = element_id.rpartition(".")
        name, _, slice_name = last.partition(":")
        node = nodes[element_id] = _Node(name, {**prose.get(element_id, {}), **element})
        if element.get("contentReference", "").startswith("#"):
            # It means the unconstrained element, and not what a profile makes of that.
            node.element["contentReference"] = _type_url(structure) + element["contentReference"]
        sliced = nodes.get(f"{parent}.{name}")
        if slice_name and sliced:
            sliced.slices[slice_name] = node
        elif parent:
            nodes[parent].children[name] = node
    return next(iter(nodes.values()))


def _type_url(structure: Resource) -> str:
    constrains = structure.get("derivation") == "constraint" and ":" not in structure["type"]
    return str(CORE_BASE + structure["type"] if constrains else structure["url"])


def _prose(url: str, definitions: DefinitionSource) -> dict[str, dict[str, str]]:
    """R4's descriptions, whose links must still work once they stand in another guide."""
    return {
        element_id: {key: _RELATIVE_LINK.sub(_R4_LINK, words) for key, words in texts.items()}
        for element_id, texts in definitions.prose(url).items()
    }


def _with_ids(elements: list[Resource]) -> Iterator[tuple[str, Resource]]:
    """Ids are optional, and hand-written ones are often wrong: paths and order decide."""
    open_slices: dict[str, str] = {}
    for element in elements:
        path = element["path"]
        names = path.split(".")
        open_slices = {p: s for p, s in open_slices.items() if path.startswith(p + ".")}
        if "sliceName" in element and len(names) > 1:
            open_slices[path] = element["sliceName"]
        stated = [step.partition(":") for step in element.get("id", "").split(".")]
        steps = []
        for depth, name in enumerate(names):
            slice_name = open_slices.get(".".join(names[: depth + 1]))
            # A differential may reach into an inherited slice without naming that slice first.
            if 0 < depth < len(names) - 1 and len(stated) == len(names):
                in_id = stated[depth][2] if stated[depth][0] == name else ""
                slice_name = in_id if in_id and not slice_name else slice_name
            steps.append(f"{name}:{slice_name}" if slice_name else name)
        yield ".".join(steps), element


def _apply(
    root: _Node,
    element_id: str,
    change: Resource,
    profile: Resource,
    definitions: DefinitionSource,
    strict: bool,
) -> None:
    first, *steps = element_id.split(".")
    if first != root.name:
        raise _Misfit(f"the base describes {root.name}, not {first}.")
    node = sliced = root
    for step in steps:
        name, _, slice_name = step.partition(":")
        if not node.children:
            node.children = _children_from_type(node, root, definitions)
        if profile.get("derivation") == "specialization" and name not in node.children:
            base = {"path": change["path"], "min": change["min"], "max": change["max"]}
            node.children[name] = _Node(name, {"base": base})
        sliced, type_slice = _child(node, name)
        if slice_name or type_slice:
            sliced.named_slices[slice_name or type_slice] = bool(type_slice)
        node = _slice(sliced, slice_name or type_slice) if slice_name or type_slice else sliced
    if strict:
        _check_cardinality(node.element, change)
    _check_types(node.element, change, definitions)
    _adopt_type_profile(node, change, definitions)
    _merge(node.element, change, profile.get("url", ""))
    node.is_stated = True
    if node is not sliced and node.name.endswith("[x]") and node.element["min"]:
        # A choice holds one value, so a required type rules out the others.
        sliced.element.update(min=1, type=node.element["type"])


def _child(parent: _Node, name: str) -> tuple[_Node, str]:
    """The child, and the type slice that a name such as `valueQuantity` stands for."""
    if found := parent.children.get(name) or parent.children.get(name + "[x]"):
        return found, ""
    for child in parent.children.values():
        if _choice_type(child, name):
            return child, name
    raise _NoSuchElement(f"{parent.name} has no element '{name}'.")


def _choice_type(choice: _Node, key: str) -> list[Resource]:
    if not choice.name.endswith("[x]"):
        return []
    stem = choice.name.removesuffix("[x]")
    return [t for t in choice.element["type"] if stem + t["code"][0].upper() + t["code"][1:] == key]


def _slice(sliced: _Node, name: str) -> _Node:
    if sliced.element.get("sliceName") == name:
        return sliced
    if name not in sliced.slices:
        if "slicing" not in sliced.element:
            if sliced.name.endswith("[x]"):
                sliced.element["slicing"] = _BY_TYPE
            elif sliced.name in ("extension", "modifierExtension"):
                sliced.element["slicing"] = _BY_URL
            else:
                return sliced  # A name on an element that is not sliced only labels it.
        resliced = sliced.slices.get(name.rpartition("/")[0])
        source = resliced or sliced
        # What holds for every item holds in a slice, but its description and flags are its own.
        new = source.copy()
        new.slices = {}
        new.element = {**(resliced or sliced.inherited or sliced).element, "sliceName": name}
        new.element.update(min=0, max=source.element["max"])
        new.element.pop("slicing", None)
        if types := _choice_type(sliced, name):
            new.element["type"] = types
        sliced.slices[name] = new
    return sliced.slices[name]


def _children_from_type(
    node: _Node, root: _Node, definitions: DefinitionSource
) -> dict[str, _Node]:
    if reference := node.element.pop("contentReference", None):
        url, _, path = reference.partition("#")
        source = _tree(url, definitions) if url else root.inherited or root
        for step in path.split(".")[1:]:
            source = source.children[step.partition(":")[0]]
        node.element["type"] = source.element["type"]
    else:
        types = node.element["type"]
        profiles = types[0].get("profile", ())
        if len({t["code"] for t in types}) > 1:
            source = _tree("Element", definitions)
        elif len(types) == len(profiles) == 1 and _can_unfold(profiles[0], definitions):
            source = _profiled(types[0], definitions)
        else:
            source = _tree(type_name(node.element, types[0]), definitions)
    return source.copy().children


def _can_unfold(canonical: str, definitions: DefinitionSource) -> bool:
    """If not, the plain type's children stand in, and the validator still applies the profile."""
    found = definitions.resource("StructureDefinition", canonical)
    return found is not None and ("snapshot" in found or found["url"] not in _UNDER_WAY.get())


def _profiled(declared: Resource, definitions: DefinitionSource) -> _Node:
    """The element that a type's profile names: its root, unless an extension says otherwise."""
    node = _tree(declared["profile"][0], definitions)
    for extension in (declared.get("_profile") or [{}])[0].get("extension", ()):
        if extension["url"] == CORE_BASE + "elementdefinition-profile-element":
            for step in extension["valueString"].split(".")[1:]:
                name, _, slice_name = step.partition(":")
                node = node.children[name]
                node = node.slices[slice_name] if slice_name else node
    return node


def _adopt_type_profile(node: _Node, change: Resource, definitions: DefinitionSource) -> None:
    """A slice for an extension takes the extension's own description and limits."""
    types = change.get("type", ())
    if [t.get("code") for t in types] != ["Extension"] or len(types[0].get("profile", ())) != 1:
        return
    # Not `structure`: an extension may hold itself, and its root needs no snapshot.
    extension = definitions.resource("StructureDefinition", types[0]["profile"][0])
    if extension is None:
        return
    root = (extension.get("snapshot") or extension["differential"])["element"][0]
    if root["path"] == "Extension":
        root = {**_prose(extension["url"], definitions).get("Extension", {}), **root}
        for key in ("comment", "requirements", "alias", "mapping"):
            node.element.pop(key, None)
        adopted = ("short", "definition", "comment", "max", "isModifier", "isModifierReason")
        node.element.update({key: root[key] for key in adopted if key in root})
        _merge(node.element, {"constraint": root.get("constraint", [])}, extension["url"])


def _check_cardinality(base: Resource, change: Resource) -> None:
    if "min" not in base:
        return
    low, high = ({**base, **change}[bound] for bound in ("min", "max"))
    if (low < base["min"] and "sliceName" not in change) or _bound(high) > _bound(base["max"]):
        raise _Misfit(f"{low}..{high} is wider than the base's {base['min']}..{base['max']}.")


def _check_types(base: Resource, change: Resource, definitions: DefinitionSource) -> None:
    allowed = {name for t in base.get("type", ()) for name in (t["code"], type_name(base, t))}
    for declared in change.get("type", ()) if allowed else ():
        code = declared.get("code", "")
        known = definitions.type(code)
        if code and allowed.isdisjoint(known.lineage if known else (code,)):
            raise _Misfit(f"the base allows {', '.join(sorted(allowed))}, and not {code}.")


def _bound(maximum: str) -> float:
    return float("inf") if maximum == "*" else int(maximum)


def _merge(element: Resource, change: Resource, source: str) -> None:
    for key, value in change.items():
        # A profile cannot point R4's recursive elements at its own version of their parent.
        if key in ("id", "path", "base") or (key == "contentReference" and key in element):
            continue
        if key == "constraint":
            both = (*element.get(key, ()), *({"source": source, **c} for c in value))
            element[key] = [*{c.get("key", n): c for n, c in enumerate(both)}.values()]
        elif key in _ADDED_TO:
            kept_items = element.get(key, [])
            element[key] = [*kept_items, *(item for item in value if item not in kept_items)]
        elif key in ("slicing", "binding"):
            inherited = {k: v for k, v in element.get(key, {}).items() if k != "description"}
            element[key] = {**inherited, **value}
        elif key == "type":
            declared_before = {t["code"]: t for t in element.get(key, ())}
            element[key] = [{**declared_before.get(t.get("code"), {}), **t} for t in value]
            element[key] = [t for t in element[key] if "code" in t] or [*declared_before.values()]
        else:
            for prefix in filter(key.startswith, _ONE_OF):
                for replaced in [k for k in element if k.startswith(prefix)]:
                    del element[replaced]
            element[key] = value


def _settle_types(choice: _Node) -> None:
    """Rule out the types of a sliced choice that HL7's snapshots rule out."""
    element, named = choice.element, choice.named_slices
    slicing = element.get("slicing", _BY_TYPE)
    was_sliced = choice.inherited is not None and bool(choice.inherited.slices)
    if was_sliced and (named or choice.is_stated):
        element["slicing"] = {**slicing, "rules": "closed"}
    elif choice.is_stated and _codes(choice) - _codes(*choice.slices.values()):
        element["slicing"] = {**slicing, "rules": "open"}
    if named and not choice.is_stated and (was_sliced or any(named.values())):
        kept = _codes(*(choice.slices.get(name, choice) for name in named))
        element["type"] = [declared for declared in element["type"] if declared["code"] in kept]


def _codes(*nodes: _Node) -> set[str]:
    return {declared["code"] for node in nodes for declared in node.element["type"]}


def _flatten(node: _Node, element_id: str, path: str) -> Iterator[Resource]:
    if node.name.endswith("[x]") and node.slices:
        _settle_types(node)
    yield {**node.element, "id": element_id, "path": path}
    for name, child in node.children.items():
        yield from _flatten(child, f"{element_id}.{name}", f"{path}.{name}")
    # A slice's own slices follow it directly.
    place = {name: index for index, name in enumerate(node.slices)}
    for name in sorted(place, key=lambda n: place.get(n.partition("/")[0], place[n])):
        yield from _flatten(node.slices[name], f"{element_id}:{name}", path)
