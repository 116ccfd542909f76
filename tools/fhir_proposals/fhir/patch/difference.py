"""From two versions of a resource to a short FHIRPath Patch between them."""

from collections.abc import Iterator
from typing import Any

from fhir_proposals.fhir.absence import absences, without_absences
from fhir_proposals.fhir.alignment import align, leaves, longest_rise
from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.definitions import Child, Definitions
from fhir_proposals.fhir.fhirpath import PathNode, compile_path
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, as_resource, clone, same
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.patch.apply import type_of_resource
from fhir_proposals.fhir.patch.editor import holder_of, length_of
from fhir_proposals.fhir.patch.errors import PatchError
from fhir_proposals.fhir.patch.parts import part_keys
from fhir_proposals.fhir.patch.predicates import Predicates

Json = dict[str, Any]

_MOST_SHIFTING = 50_000
"""Moves and inserts, times the length of their list. Many more would pass a patch's step limit."""


@uncollected
def diff(before: Resource, after: Resource, definitions: Packages = None) -> Resource:
    """A patch that turns `before` into `after`, `id` and `meta` included.

    An item of a list is selected by what identifies it where that is unambiguous, and otherwise
    by its index. Raises `PatchError` when the two differ in something that R4 does not define,
    or in more places than a patch may have operations.
    """
    definitions = open_definitions(definitions)
    before, after = as_resource(before), as_resource(after)
    name = type_of_resource(before, definitions)
    if after.get("resourceType") != name:
        raise _inexpressible(name, "A patch cannot change the type of a resource.")
    operations = list(
        _Differ(definitions).members(name, PathNode(before, name), PathNode(after, name))
    )
    if len(operations) > MAX_ENTRIES:
        message = f"The versions differ in more places than a patch's limit of {MAX_ENTRIES:,}."
        raise _inexpressible(name, message)
    return {"resourceType": "Parameters", **({"parameter": operations} if operations else {})}


def _inexpressible(path: str, message: str) -> PatchError:
    return PatchError([Issue("error", "patch-target", message, path)])


def _operation(kind: str, path: str, value: Json | None = None, **others: str | int) -> Json:
    parts: list[Json] = [{"name": "type", "valueCode": kind}, {"name": "path", "valueString": path}]
    for name, given in others.items():
        parts.append({"name": name, "valueInteger" if type(given) is int else "valueString": given})
    return {"name": "operation", "part": [*parts, {"name": "value", **value}] if value else parts}


def _below(path: str, child: Child) -> str:
    """The path of a child. `div` is an operator in FHIRPath, so it is quoted."""
    return f"{path}.`div`" if child.name == "div" else f"{path}.{child.name}"


def _unchanged(old: PathNode, new: PathNode) -> bool:
    return old.type == new.type and same(old.value, new.value) and same(old.extra, new.extra)


class _Differ:
    def __init__(self, definitions: Definitions):
        self.definitions = definitions
        self.part_keys = {**part_keys(definitions), "xhtml": "valueString"}

    def children_under(self, keys: list[str], *holders: PathNode) -> list[Child]:
        """The elements that some JSON keys belong to, each once."""
        node, found = holders[-1], {}
        owner = self.definitions.type(node.type)
        for key in keys:
            child, selected = (owner.keys if owner else {}).get(key.removeprefix("_"), (None, ""))
            if child is None or (key.startswith("_") and selected not in PRIMITIVES):
                raise _inexpressible(node.location, f"`{key}` is not an element of {node.type}.")
            for holder in map(holder_of, holders):
                if key in holder and not _is_sound(holder[key], child, key, selected):
                    raise _inexpressible(node.location, f"The JSON of `{key}` is not valid.")
            found[child.name] = child
        return list(found.values())

    def instances(self, parent: PathNode, child: Child) -> list[PathNode]:
        nodes = compile_path(f"`{child.name}`", self.definitions).evaluate(parent)
        if len(nodes) > 1 and not child.repeats:
            raise _inexpressible(parent.location, f"`{child.name}` is there more than once.")
        is_whole = len(nodes) == sum(length_of(holder_of(parent), key) for key in child.keys)
        if not is_whole or not all(self.definitions.type(node.type) for node in nodes):
            raise _inexpressible(parent.location, f"The JSON of `{child.name}` is not valid.")
        return nodes

    def members(self, path: str, old: PathNode, new: PathNode) -> Iterator[Json]:
        """The operations inside one element. Deletes come last, so that it is never empty."""
        a, b = holder_of(old), holder_of(new)
        changed = [k for k in {**b, **a} if k not in a or k not in b or not same(a[k], b[k])]
        deletes = []
        for child in self.children_under(changed, old, new):
            olds, news = self.instances(old, child), self.instances(new, child)
            inner = _below(path, child)
            if not olds:
                yield from (_operation("add", path, self.part(n), name=child.name) for n in news)
            elif child.repeats:
                operations = self.items(path, child, olds, news)
                deletes += operations if not news else []
                yield from operations if news else ()
            elif news:
                yield from self.element(inner, olds[0], news[0], child)
            else:
                deletes.append(_operation("delete", inner))
        yield from deletes

    def element(self, path: str, old: PathNode, new: PathNode, child: Child) -> Iterator[Json]:
        """The operations that turn one instance of an element into another."""
        if old.type in PRIMITIVES and new.type in PRIMITIVES and new.value is not None:
            if old.type != new.type or not same(old.value, new.value):
                # A bare value would remove an absence that the new version still has.
                own = new.extra if absences(new.extra) else None
                yield _operation("replace", path, self.part(new._replace(extra=own)))
                old = old._replace(extra=own or without_absences(old.extra))
            yield from self.members(path, old._replace(type=new.type), new)
        elif self.is_edit(old, new):
            narrowed = f"{path}.ofType({new.type})" if child.choice else path
            yield from self.members(narrowed, old, new)
        elif not _unchanged(old, new):
            yield _operation("replace", path, self.part(new))

    def is_edit(self, old: PathNode, new: PathNode) -> bool:
        """Whether editing says it better than replacing: something stays, or one thing changes."""
        if old.type != new.type or old.type in PRIMITIVES:
            return False
        # A server rewrites a urn:uuid in a Reference, but may not in a plain string.
        if new.type == "Reference" and old.value.get("reference") != new.value.get("reference"):
            return False
        if new.type in self.definitions.resource_types and old.value.get("id") != new.value.get(
            "id"
        ):
            return False
        a, b = list(leaves(old.value)), list(leaves(new.value))
        return not set(a).isdisjoint(b) or (len(a) == len(b) == 1 and a[0][0] == b[0][0])

    def items(
        self, path: str, child: Child, olds: list[PathNode], news: list[PathNode]
    ) -> list[Json]:
        """The operations on a list: edits, deletes, moves and inserts, in that order."""
        inner = _below(path, child)
        pairs = align(*([[node.value, node.extra] for node in side] for side in (olds, news)))
        predicates = Predicates(olds, news, self.definitions)
        shifted = len(news) - len(longest_rise(list(pairs.values())))
        appended = len(news) - 1 - max(pairs.values(), default=-1)
        if (shifted - appended) * len(news) > _MOST_SHIFTING:
            return list(self.overwritten(path, child, olds, news))
        operations: list[Json] = []
        for i, j in pairs.items():
            old, new = olds[i], news[j]
            if not _unchanged(old, new):
                at_once = same(old.extra, new.extra) and not self.is_edit(old, new)
                selector = predicates.select(old, None if at_once else new) or f"[{i}]"
                operations += self.element(inner + selector, old, new, child)
        for i in reversed(range(len(olds))):
            if i not in pairs:
                selector = predicates.select(olds[i], None) or f"[{i}]"
                operations.append(_operation("delete", inner + selector))
        order = list(pairs.values())
        operations += _moves(inner, order)
        length, kept = len(order), set(order)
        for j, new in enumerate(news):
            if j in kept:
                continue
            if j == length:
                operations.append(_operation("add", path, self.part(new), name=child.name))
            else:
                operations.append(_operation("insert", inner, self.part(new), index=j))
            length += 1
        return operations

    def overwritten(
        self, path: str, child: Child, olds: list[PathNode], news: list[PathNode]
    ) -> Iterator[Json]:
        """The operations on a list, position by position: longer to read, but cheap to apply."""
        inner = _below(path, child)
        for i, (old, new) in enumerate(zip(olds, news, strict=False)):
            if old.type in PRIMITIVES:
                yield from self.element(f"{inner}[{i}]", old, new, child)
            elif not _unchanged(old, new):
                yield _operation("replace", f"{inner}[{i}]", self.part(new))
        for i in reversed(range(len(news), len(olds))):
            yield _operation("delete", f"{inner}[{i}]")
        for new in news[len(olds) :]:
            yield _operation("add", path, self.part(new), name=child.name)

    def part(self, node: PathNode) -> Json:
        """The members of a part that carries an element."""
        if key := self.part_keys.get(node.type):
            members = {key: node.value, f"_{key}": node.extra}
            return {name: clone(member) for name, member in members.items() if member is not None}
        if node.type in self.definitions.resource_types:
            return {"resource": clone(node.value)}
        children = self.children_under(list(node.value), node)
        nested = ((child.name, each) for child in children for each in self.instances(node, child))
        return {"part": [{"name": name, **self.part(each)} for name, each in nested]}


def _is_sound(member: Any, child: Child, key: str, selected: str) -> bool:
    """Whether navigation sees all of this JSON, so that a patch can say all that changed."""
    if isinstance(member, list) != child.repeats or member in (None, []):
        return False
    is_primitive = selected in PRIMITIVES
    for each in member if child.repeats else [member]:
        if is_primitive and each is None:
            continue
        if is_primitive and not key.startswith("_"):
            if isinstance(each, dict | list):
                return False
        elif not isinstance(each, dict) or not each:
            return False
    return True


def _moves(path: str, order: list[int]) -> Iterator[Json]:
    """The fewest moves that sort a list of distinct numbers."""
    order, steady, wanted = order.copy(), longest_rise(order), sorted(order)
    for rank, number in enumerate(wanted):
        if number not in steady:
            source = order.index(number)
            del order[source]
            destination = order.index(wanted[rank - 1]) + 1 if rank else 0
            order.insert(destination, number)
            yield _operation("move", path, source=source, destination=destination)
