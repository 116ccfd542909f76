"""What an evaluation knows besides its focus, and how much work it may do."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from fhir_proposals.fhir.fhirpath.errors import FhirPathLimitError
from fhir_proposals.fhir.fhirpath.items import NOTHING, Item, PathNode
from fhir_proposals.fhir.jsonio import Resource

BASE_STEPS = 500_000
"""The work that any evaluation may do. A step is about one item through one operation."""

STEPS_PER_VALUE = 100
"""The further work allowed for each value in the data, so that size alone is never refused."""

CHARACTERS_PER_STEP = 16


class Hooks(NamedTuple):
    """Knowledge from outside the resource. An answer of None means that it is not known."""

    resolve: Callable[[str, PathNode], Resource | None] | None = None
    """Asked about a reference that is neither contained nor in the enclosing Bundle."""
    member_of: Callable[[PathNode, str], bool | None] | None = None
    conforms_to: Callable[[PathNode, str], bool | None] | None = None
    html_checks: Callable[[str], bool] | None = None
    trace: Callable[[str, list[PathNode]], None] | None = None


_NO_HOOKS = Hooks()


class Environment:
    """Variables and hooks, with a cache of what depends only on them.

    Reuse one for many expressions on the same unchanged resource, in one thread at a time.
    """

    __slots__ = (
        "_allowance", "cache", "context", "hooks", "index", "most_steps", "now", "resource",
        "root_resource", "spent", "total", "variables",
    )  # fmt: skip

    def __init__(
        self,
        resource: Resource | None = None,
        root_resource: Resource | None = None,
        variables: Mapping[str, Any] | None = None,
        hooks: Hooks = _NO_HOOKS,
        now: datetime | None = None,
    ):
        self.resource = resource
        self.root_resource = resource if root_resource is None else root_resource
        self.variables = variables
        self.hooks = hooks
        self.now = now
        self.cache: dict[Any, Any] = {}
        self.context: Item = NOTHING
        self.index: int | None = None
        self.total: list[Item] = []
        self.spent = 0
        self.most_steps: int | None = None
        """A limit that holds however large the data is, for expressions that are not trusted."""
        self._allowance = 0

    def spend(self, steps: int) -> None:
        """Count work, and refuse once there has been too much."""
        self.spent += steps
        if self.spent > BASE_STEPS:
            self.require(0)

    def require(self, steps: int) -> None:
        """Refuse when this much more work would be too much, without counting it."""
        if self.spent + steps <= BASE_STEPS + self._allowance:
            return
        if not self._allowance:
            data = [self.root_resource or self.context[0], *(self.variables or {}).values()]
            earned = STEPS_PER_VALUE * _size(data)
            self._allowance = (
                min(earned, self.most_steps - BASE_STEPS) if self.most_steps else earned
            )
        if self.spent + steps > BASE_STEPS + self._allowance:
            raise FhirPathLimitError(
                "The expression needs more work than the limit of "
                f"{BASE_STEPS + self._allowance:,} steps for data of this size.",
                hint="Look for a `repeat` that never ends, or a loop inside a loop.",
            )

    def spend_text(self, length: int) -> None:
        """Count the work of reading or making a string."""
        self.spend(length // CHARACTERS_PER_STEP)


def _size(values: list[Any]) -> int:
    characters = 0
    for value in values:
        if isinstance(value, str):
            characters += len(value)
        elif isinstance(value, dict):
            values.extend(value.values())
        elif isinstance(value, PathNode):
            values.append(value.value)
        elif isinstance(value, list | tuple):
            values.extend(value)
    # A long string earns enough to be read several times over.
    return len(values) + characters // (10 * CHARACTERS_PER_STEP)
