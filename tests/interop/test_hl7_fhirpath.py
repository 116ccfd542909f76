"""HL7's FHIRPath tests for R4."""

from decimal import Decimal
from functools import cache
from xml.etree import ElementTree

import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.fhirpath import Environment, FhirPathError, Hooks, compile_path
from fhir_proposals.fhir.fhirpath.moments import Moment

_NO_BOUND = "The function is newer than R4, and the value that the case expects is not a bound: "
SKIPPED = {
    "LowBoundaryDecimal15": _NO_BOUND + "-0.0 is above -0.0034.",
    "HighBoundaryDecimal15": _NO_BOUND + "0.0 is below 0.0034.",
    "HighBoundaryDecimal16": _NO_BOUND + "it negates the result of the case before.",
    "HighBoundaryDateTimeMillisecond1": _NO_BOUND + "the hour 08 ends at 08:59, not 08:00.",
    "HighBoundaryDateTimeMillisecond3": _NO_BOUND + "the hour 08 ends at 08:59, not 08:00.",
}


@cache
def resource_in(path):
    """One of the inputs has an element out of order, which does not matter here."""
    return parse(path.read_bytes(), path.name).resource


def local(element):
    return element.tag.rpartition("}")[2]


def conforms_to(node, url):
    """The tests ask only about R4's own resource types."""
    structure = core().structure(url)
    return structure and structure["type"] == node.type


def run_case(case, folder):
    """The case's results as (type, text) pairs. Raises when we refuse the expression."""
    expression = next(child for child in case if local(child) == "expression")
    focus = resource_in(folder / case.get("inputfile")) if case.get("inputfile") else None
    path = compile_path(expression.text)
    if focus and (expression.get("invalid") == "semantic" or case.get("mode") == "strict"):
        path.check(focus["resourceType"])
    nodes = path.evaluate(focus, Environment(hooks=Hooks(conforms_to=conforms_to)))
    if case.get("predicate") == "true":
        return [("boolean", "true" if nodes else "false")]
    return [(node.type.removeprefix("System.").lower(), as_text(node)) for node in nodes]


def as_text(node):
    if isinstance(node.value, bool):
        return str(node.value).lower()
    if isinstance(node.value, Moment) or node.type in ("date", "dateTime"):
        return f"@{'T' if node.type == 'System.Time' else ''}{node.value}"
    return f"{node.value:f}" if isinstance(node.value, Decimal) else str(node.value)


def fault_in(case, folder):
    """How we fail the case, or None."""
    invalid = any(child.get("invalid") for child in case)
    outputs = [child for child in case if local(child) == "output"]
    try:
        found = run_case(case, folder)
    except FhirPathError as error:
        return None if invalid else str(error)
    if invalid:
        return f"accepted, with {found}"
    expected = [(output.get("type", "").lower(), output.text) for output in outputs]
    if not all(kind for kind, _ in expected):
        found = [("", text) for _, text in found]
    if case.get("ordered") == "false":
        found, expected = sorted(found), sorted(expected)
    return None if found == expected else f"expected {expected}, found {found}"


@pytest.fixture(scope="module")
def faults(cases):
    folder = cases / "hl7" / "fhirpath"
    root = ElementTree.parse(folder / "tests-fhir-r4.xml").getroot()
    tests = [element for element in root.iter() if local(element) == "test"]
    return [(case.get("name"), fault_in(case, folder)) for case in tests]


def test_every_hl7_case_passes_but_those_skipped_by_name(faults):
    assert len(faults) == 935
    failed = [f"{name}: {fault}" for name, fault in faults if fault and name not in SKIPPED]
    assert not failed, "\n".join(failed)


def test_no_case_that_passes_is_skipped(faults):
    assert set(SKIPPED) <= {name for name, fault in faults if fault}
