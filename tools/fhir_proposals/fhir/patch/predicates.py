"""Select an item of a list by what it is, and not by its index."""

from collections import Counter
from collections.abc import Sequence

from fhir_proposals.fhir.alignment import leaves
from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.fhirpath import PathNode, quote
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES
from fhir_proposals.fhir.jsonio import dumps

# What says which item this is, best first. A status or a free text does not.
_IDENTIFYING = (
    "id", "url", "fullUrl", "linkId", "sequence", "use", "system", "reference", "code",
    "code.coding.code", "type", "type.coding.code", "coding.code", "actor.reference",
    "member.reference", "item.reference", "other.reference", "language.coding.code",
    "relationship.coding.code", "timing.code.coding.code", "path", "key", "name", "value",
)  # fmt: skip
_LONGEST_VALUE = 200
# Past this, filtering once for each item is too slow.
_LONG_LIST = 100


class Predicates:
    """Finds a filter that selects one item of a list at every stage from `old` to `new`."""

    def __init__(self, old: Sequence[PathNode], new: Sequence[PathNode], definitions: Definitions):
        self._old, self._new, self._definitions = old, new, definitions
        self._counts: dict[str, tuple[Counter[str], Counter[str]]] = {}

    def select(self, item: PathNode, becomes: PathNode | None) -> str | None:
        """A `.where(...)` for an item that is edited into `becomes`, or else is used once."""
        if max(len(self._old), len(self._new)) > _LONG_LIST:
            return None
        for path in ("$this",) if item.type in PRIMITIVES else _IDENTIFYING:
            literals = self._literals(item, path)
            if len(literals) != 1 or not _is_usable(literals[0], item, path):
                continue
            head = path.partition(".")[0]
            if becomes and not _keeps(item, becomes, head):
                continue
            if path not in self._counts:
                old, new = (
                    Counter(each for node in nodes for each in self._literals(node, path))
                    for nodes in (self._old, self._new)
                )
                self._counts[path] = old, new
            in_old, in_new = (counts[literals[0]] for counts in self._counts[path])
            if in_old == 1 and in_new == (1 if becomes else 0):
                return f".where({path} = {literals[0]})"
        return None

    def _literals(self, node: PathNode, path: str) -> list[str]:
        """What a path gives on an item, as literals; nothing unless it is a string or integer."""
        values, type_name = [node.value], node.type
        for name in path.split(".") if path != "$this" else ():
            owner = self._definitions.type(type_name)
            child = owner.children.get(name) if owner else None
            if child is None or child.choice:
                return []
            holders = [each for each in values if isinstance(each, dict)]
            members = [holder[name] for holder in holders if name in holder]
            values = [each for m in members for each in (m if isinstance(m, list) else [m])]
            type_name = child.types[0]
        if PRIMITIVES.get(type_name) not in ("String", "Integer"):
            return []
        return [quote(each) if isinstance(each, str) else dumps(each) for each in values]


def _is_usable(literal: str, item: PathNode, path: str) -> bool:
    """A primitive that has only extensions is an item too, and would spoil the comparison."""
    has_siblings = any(key.startswith("_") for keys, _ in leaves(item.value) for key in keys[:3])
    is_value = literal.startswith("'") or literal.isdigit()
    return is_value and len(literal) <= _LONGEST_VALUE and not ("." in path and has_siblings)


def _keeps(item: PathNode, becomes: PathNode, head: str) -> bool:
    if head == "$this":
        return bool(item.value == becomes.value)
    return all(item.value.get(key) == becomes.value.get(key) for key in (head, f"_{head}"))
