"""What a kind of change is, and the seeded chance that it draws on."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.interop.mutants.sites import Site


class Dice(random.Random):
    """Seeded chance, and the values that it can choose among."""

    seen: dict[str, list[Any]]
    """What the examples hold, by element."""
    full_urls: list[str]
    """Those of the entries of the example that is being changed."""

    def typo(self, text: str) -> str:
        """The text with one slip of the keyboard."""
        at = self.randrange(len(text))
        slip = self.choice(["", text[at] * 2, text[at].swapcase(), "x"])
        return text[:at] + slip + text[at + 1 :]


@dataclass(frozen=True)
class Operator:
    """One kind of change, made in place at a site that it fits."""

    fits: Callable[[Site], Any]
    change: Callable[[Site, Dice], None]
    weight: int


class Operators(list[Operator]):
    """A list that functions join by decorator."""

    def add(self, fits: Callable[[Site], Any], weight: int = 1) -> Callable[..., Any]:
        def join(change):
            self.append(Operator(fits, change, weight))
            return change

        return join
