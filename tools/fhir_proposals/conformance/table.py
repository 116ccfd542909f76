"""How a check is declared."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from fhir_proposals.conformance.report import Criterion, Level

_Given = TypeVar("_Given")


class DeclaredCheck(NamedTuple, Generic[_Given]):
    """A criterion, the level of the guide that it belongs to, and the function that tests it."""

    criterion: Criterion
    option: str
    run: Callable[[_Given], None]


class CheckTable(list[DeclaredCheck[_Given]]):
    """The checks of one part of the guide, in the order in which they run."""

    def __init__(self, part: str = "", option: str = "core") -> None:
        self._part, self._option = part, option

    def check(
        self, requirements: str, label: str, level: Level = "must"
    ) -> Callable[[Callable[[_Given], None]], Callable[[_Given], None]]:
        """Add a function, whose name becomes the id. It passes by returning."""

        def add(run: Callable[[_Given], None]) -> Callable[[_Given], None]:
            name = f"{self._part}/{run.__name__.replace('_', '-')}".removeprefix("/")
            criterion = Criterion(name, level, label, tuple(requirements.split()))
            self.append(DeclaredCheck(criterion, self._option, run))
            return run

        return add
