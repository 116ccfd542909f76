"""UCUM's own table of prefixes and units, read from the file that its owners publish."""

from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat


class Atom(NamedTuple):
    """A unit with no prefix."""

    is_metric: bool
    """Whether it can take a prefix."""
    amount: str = ""
    unit: str = ""
    """What it is a multiple of. Empty for a base unit, an arbitrary one, or a scale such as pH."""


class Essence(NamedTuple):
    """Each prefix with its factor, and each atom, by their case-sensitive codes."""

    prefixes: dict[str, str]
    atoms: dict[str, Atom]


@cache
def essence() -> Essence:
    """The table, read at first use."""
    table = Essence({}, {})
    entry: dict[str, str] = {}

    def read(tag: str, attributes: dict[str, str]) -> None:
        nonlocal entry
        if "Code" in attributes:
            entry = attributes
            if tag != "prefix":
                table.atoms[entry["Code"]] = Atom(entry.get("isMetric") != "no")
        elif tag == "value" and "Unit" not in attributes:
            table.prefixes[entry["Code"]] = attributes["value"]
        elif tag == "value" and entry.get("isSpecial") != "yes":
            amount, unit = attributes["value"], attributes["Unit"]
            if entry.get("isArbitrary") != "yes" or unit != "1":
                table.atoms[entry["Code"]] = Atom(entry["isMetric"] == "yes", amount, unit)

    parser = expat.ParserCreate()
    parser.StartElementHandler = read
    parser.Parse(Path(__file__).with_name("ucum-essence.xml").read_bytes(), True)
    return table
