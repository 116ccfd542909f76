"""Sort the items of an element into the slices that a profile gives it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any

from fhir_proposals.fhir.fhirpath import FhirPathError
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.validation.checks.discriminators import Demand, candidates, demand_of
from fhir_proposals.fhir.validation.checks.expressions import select
from fhir_proposals.fhir.validation.checks.values import misfit
from fhir_proposals.fhir.validation.nodes import Node, at, path_of
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.elements import UNBOUNDED, Element
from fhir_proposals.fhir.validation.wording import listed

_DEFAULT = "@default"


class _Undecided(Exception):
    """An item's slice depends on a value set or a profile that is not at hand."""


class Slicing:
    """The slices of one element, or the reslices of one slice."""

    def __init__(
        self, catalog: Catalog, element: Element, inherited: Sequence[tuple[str, str]] = ()
    ) -> None:
        rules: dict[str, Any] = element.definition.get("slicing", {})
        self._label = element.profile.label
        self._slices = element.slices
        is_choice = element.definition["path"].endswith("[x]")
        self._choices = dict(element.types()) if is_choice else {}
        self._rules, self._ordered = rules.get("rules", "open"), rules.get("ordered", False)
        stated = [(text(d, "type"), text(d, "path")) for d in objects(rules, "discriminator")]
        self._discriminators = stated or inherited or _implicit_discriminators(element)
        self._demands = {each: self._demands_of(catalog, each) for each in element.slices}
        self._reslicings = {
            each: Slicing(catalog, each, self._discriminators)
            for each in self._slices
            if each.slices
        }
        self._counted = [
            each for each in self._slices if each.min or each.max < UNBOUNDED or each.slices
        ]

    def _demands_of(self, catalog: Catalog, element: Element) -> list[Demand]:
        found = (demand_of(catalog, element, kind, path) for kind, path in self._discriminators)
        return list(filter(None, found))

    def describe(self, element: Element) -> str:
        """A slice, by its name and by what puts an item in it."""
        demands = listed((demand.description for demand in self._demands[element]), "and")
        return f"{element.name} ({demands})" if demands else element.name

    @cached_property
    def _table(self) -> tuple[list[str], dict[str | None, Element]]:
        """For slices told apart by one string, as most are: its keys, and the slice for each."""
        if len(self._discriminators) != 1 or not all(self._demands.values()):
            return [], {}
        table = {demands[0].literal: each for each, demands in self._demands.items()}
        if None in table or len(table) < len(self._slices):
            return [], {}
        return self._discriminators[0][1].split("."), table

    @property
    def deciding_keys(self) -> tuple[str, ...]:
        """The keys of the one string that decides all of an item's slicing, if there is one."""
        return () if self._reslicings else tuple(self._table[0])

    def assign(
        self, run: Run, nodes: list[Node], chosen: list[tuple[Element, ...]], among: Iterable[int]
    ) -> None:
        """Add to `chosen` the slice of each node at the positions `among`, and check the counts."""
        keys, table = self._table
        members: dict[Element | None, list[int]] = {}
        is_complete = True
        for position in among:
            node = nodes[position]
            literal = text(node.value, *keys) if table else ""
            try:
                found = table.get(literal) if literal else self._slice_of(run, node)
            except _Undecided:
                is_complete = False
                continue
            members.setdefault(found, []).append(position)
            if found:
                chosen[position] += (found,)
        strays = [nodes[position] for position in members.get(None, ())]
        if strays and self._rules == "closed":
            for node in strays:
                self._report_stray(run, node)
            # A slice that is short of the item just reported is the same problem.
            is_complete = False
        if self._ordered or self._rules == "openAtEnd":
            self._check_order(run, nodes, members)
        for element in self._counted:
            positions = members.get(element, [])
            if len(positions) > element.max or (len(positions) < element.min and is_complete):
                self._report_count(run, element, nodes, positions, strays)
            elif element.slices and is_complete:
                self._reslicings[element].assign(run, nodes, chosen, positions)

    def _slice_of(self, run: Run, node: Node) -> Element | None:
        selected: dict[str, list[Node]] = {"$this": [node]}
        matches = [
            element
            for element in self._slices
            if element.name != _DEFAULT and self._is_in(run, node, element, selected)
        ]
        if len(matches) > 1:
            names = listed(map(self.describe, matches), "and")
            run.report("slice-ambiguous", node, f"In {self._label}, this is in the slices {names}.")
        return next(iter(matches or (s for s in self._slices if s.name == _DEFAULT)), None)

    def _is_in(
        self, run: Run, node: Node, element: Element, selected: dict[str, list[Node]]
    ) -> bool:
        if not self._discriminators:
            return not run.breaches(node, element)
        demands = self._demands[element]
        if not demands:
            paths = listed(path for _, path in self._discriminators)
            message = f"{self._label} gives its slice {element.name} nothing to match at {paths}."
            run.report("slicing", at(node.parent, node.key), message)
            raise _Undecided
        answers = []
        for demand in demands:
            if demand.path not in selected:
                selected[demand.path] = self._select(run, node, demand.path)
            answers.append(demand.test(run, selected[demand.path]))
            if answers[-1] is False:
                return False
        if None in answers:
            message = f"Whether this is in the slice {self.describe(element)} could not be told."
            run.report("unchecked", node, message)
            raise _Undecided
        return True

    def _select(self, run: Run, node: Node, path: str) -> list[Node]:
        try:
            return select(run, path, node)
        except FhirPathError as error:
            message = f"{self._label} slices by {path}, which failed. {error.message}"
            run.report("slicing", at(node.parent, node.key), message)
            raise _Undecided from None

    def _near_miss(self, run: Run, node: Node, slices: Iterable[Element]) -> str:
        """Why an item is not in a slice that it was most likely meant for."""
        for demand in (demand for element in slices for demand in self._demands[element]):
            head, resolves, _ = demand.path.partition("resolve()")
            with suppress(FhirPathError):  # A path that fails explains nothing.
                if resolves and not select(run, head + resolves, node):
                    return f"What {path_of(node)} refers to is not at hand, so it is in no slice."
                for found in select(run, demand.path, node) if demand.profiles else ():
                    fitting = candidates(run, found, demand.profiles or {})
                    if fitting and (cause := misfit(run, found, fitting)):
                        return f"{path_of(found)} does not conform to {listed(fitting)}. {cause}"
        return ""

    def _report_stray(self, run: Run, node: Node) -> None:
        if self._choices and node.type not in self._choices:
            return  # The check of its type says so.
        allowed = [element for element in self._slices if element.max]
        offer = f"only {listed(map(self.describe, allowed))}" if allowed else "nothing"
        message = f"{self._label} allows {offer} here. {self._near_miss(run, node, allowed)}"
        run.report("slice-closed", node, message.strip())

    def _report_count(
        self,
        run: Run,
        element: Element,
        nodes: list[Node],
        positions: list[int],
        strays: list[Node],
    ) -> None:
        where, count = at(nodes[0].parent, nodes[0].key), len(positions)
        name = f"{nodes[0].key} in the slice {self.describe(element)}"
        if count < element.min:
            causes = (self._near_miss(run, node, [element]) for node in strays)
            message = f"{self._label} requires at least {element.min} {name}, and found {count}."
            run.report("required", where, f"{message} {next(filter(None, causes), '')}".strip())
        else:
            limit = f"at most {element.max}" if element.max else "no"
            message = f"{self._label} allows {limit} {name}, and found {count}."
            run.report("too-many", nodes[positions[element.max]], message)

    def _check_order(
        self, run: Run, nodes: list[Node], members: dict[Element | None, list[int]]
    ) -> None:
        ranks: dict[Element | None, int] = {
            element: rank if self._ordered else 0 for rank, element in enumerate(self._slices)
        }
        if self._rules == "openAtEnd":
            ranks[None] = len(self._slices)
        placed = {position: each for each in ranks for position in members.get(each, ())}
        for before, position in pairwise(sorted(placed)):
            earlier, element = placed[before], placed[position]
            if element and ranks[element] < ranks[earlier]:
                other = f"the slice {earlier.name}" if earlier else "items that are in no slice"
                message = f"{self._label} puts the slice {element.name} before {other}."
                run.report("slice-order", nodes[position], message)


def _implicit_discriminators(element: Element) -> list[tuple[str, str]]:
    """Extensions are always sliced by URL and choices by type, so a profile need not say it."""
    path = element.definition["path"]
    if path.endswith((".extension", ".modifierExtension")):
        return [("value", "url")]
    return [("type", "$this")] if path.endswith("[x]") else []
