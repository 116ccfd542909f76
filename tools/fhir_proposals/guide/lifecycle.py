"""The states of a proposal, and the moves between them."""

from collections.abc import Mapping
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import Resource


class State(NamedTuple):
    """One state, which is a code of `Task.businessStatus`."""

    code: str
    display: str
    definition: str
    status: str
    """The `Task.status` that goes with it."""
    final: bool
    """Whether no transition leaves it."""


class Transition(NamedTuple):
    """A permitted move, who makes it, and on what occasion."""

    source: str
    target: str
    actors: tuple[str, ...]
    when: str


class Lifecycle(NamedTuple):
    """The lifecycle table."""

    system: str
    """The URL of the states' CodeSystem."""
    implied: str
    """The state of a Task that has this state's status and no business status."""
    states: Mapping[str, State]
    transitions: tuple[Transition, ...]

    def successors(self, code: str) -> tuple[str, ...]:
        """The states that one step can reach from this one."""
        return tuple(step.target for step in self.transitions if step.source == code)

    def permits(self, source: str, target: str) -> bool:
        """Whether one step leads from `source` to `target`."""
        return target in self.successors(source)

    def state_of(self, task: Resource) -> str | None:
        """A Task's state, or None if it names none, several, or one at odds with its status."""
        if "businessStatus" in task:
            codings = task["businessStatus"].get("coding", ())
            codes = [c.get("code") for c in codings if c.get("system") == self.system]
        else:
            codes = [self.implied]
        state = self.states.get(codes[0]) if len(codes) == 1 else None
        return state.code if state and state.status == task.get("status") else None
