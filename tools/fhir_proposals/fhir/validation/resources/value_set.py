"""The rules of a ValueSet's definition."""

import re
from collections.abc import Iterator

from fhir_proposals.fhir.lookup import objects, text, texts
from fhir_proposals.fhir.patterns import PatternError, compile_pattern
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.ucum.units import read_unit
from fhir_proposals.fhir.validation.checks.code_hints import same_code
from fhir_proposals.fhir.validation.checks.urls import is_absolute
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.primitives import primitive_fault
from fhir_proposals.fhir.validation.resources.code_system import STANDARD_PROPERTIES
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import listed, quoted

_NAMING_CODES = ("concept", "code", "parent", "child", "partOf")
_COMPARED = ("integer", "decimal", "dateTime")
_SNOMED = "http://snomed.info/sct"
_LOINC_AXES = ("COMPONENT", "PROPERTY", "TIME_ASPCT", "SYSTEM", "SCALE_TYP", "METHOD_TYP")
_FLAT = ("=", "regex", "in", "not-in", "exists")
# The filters of outside systems, which have no CodeSystem here to list them.
_OPERATORS = {
    (_SNOMED, "concept"): ("is-a", "descendent-of", "is-not-a", "in"),
    (_SNOMED, "constraint"): ("=",),
    **{("http://loinc.org", name): _FLAT for name in (*_LOINC_AXES, "CLASS", "parent")},
}


def check(run: Run, value_set: Node) -> None:
    """Check what a ValueSet includes and excludes."""
    for side in ("include", "exclude"):
        for clause in each(value_set, "compose", side):
            if url := text(clause.value, "system"):
                _check_clause(run, clause, url)
            for url in texts(clause.value, "valueSet"):
                _check_import(run, at(clause, "valueSet"), url, value_set)


def _check_import(run: Run, node: Node, url: str, value_set: Node) -> None:
    if url == value_set.value.get("url"):
        run.report("definition", node, "A value set cannot be defined in terms of itself.")
    elif url.startswith("#") or run.definitions.resource("ValueSet", url):
        return
    elif other := run.definitions.defined_at(url):
        run.report("definition", node, f"{url} is a {other['resourceType']}, not a ValueSet.")
    else:
        run.unchecked.append(url)


def _check_clause(run: Run, clause: Node, url: str) -> None:
    system = run.catalog.terminology.system(url)
    if "|" in url:
        message = "A system cannot name a version. Put that in the element version."
        run.report("definition", at(clause, "system"), message)
    elif not is_absolute(url) or (system.fault and url.startswith(("http", "urn"))):
        run.report("code-system", at(clause, "system"), system.fault)
    elif url.startswith("urn:oid:") and (known := text(run.definitions.defined_at(url), "names")):
        message = "A value set names a code system by its URL, where it has one, not by its OID."
        run.report("code-system", at(clause, "system"), message, f"Write {known}.")
    else:
        is_held = system.complete and system.is_version(text(clause.value, "version"))
        codes = [(at(node, "code"), text(node.value, "code")) for node in each(clause, "concept")]
        for rule in each(clause, "filter"):
            for message in _filter_faults(run, rule, url):
                run.report("definition", rule, message)
            operator, value = text(rule.value, "op"), text(rule.value, "value")
            if rule.value.get("property") in _NAMING_CODES and operator not in ("regex", "exists"):
                named = value.split(",") if operator in ("in", "not-in") else [value]
                codes += [(at(rule, "value"), code) for code in named]
        if not is_held and "filter" in clause.value:
            run.unchecked.append(url)
        for node, code in codes:
            if url == UCUM and node.key == "code":
                if code and not read_unit(code):
                    run.report("unit", node, f"{quoted(code)} is not a unit of UCUM.")
            elif not is_held:
                run.unchecked.append(url)
            elif code and not system.spelling(code):
                message = f"{url} has no code {quoted(code)}."
                run.report("code-unknown", node, message, same_code(code, system.displays))


def _filter_faults(run: Run, rule: Node, url: str) -> Iterator[str]:
    name, operator, value = (text(rule.value, key) for key in ("property", "op", "value"))
    held = run.definitions.code_system(url)
    own = (texts(each, "operator") for each in objects(held, "filter") if each.get("code") == name)
    offered = _OPERATORS.get((url, name)) or next(own, None)
    if offered and operator not in offered:
        yield f"{url} filters {quoted(name)} only with {listed(offered)}."
    kinds = [text(each, "type") for each in objects(held, "property") if each.get("code") == name]
    kinds = kinds or [STANDARD_PROPERTIES.get(name, "")]
    if not value:
        return
    if name == "concept" and operator in ("regex", "exists"):
        yield f'The operator {operator} filters a property, which "concept" is not.'
    elif operator == "regex":
        yield from _regex_faults(value)
    elif operator == "exists" or kinds == ["boolean"] or (url, name) == (_SNOMED, "expressions"):
        if value not in ("true", "false"):
            yield "The value of this filter is true or false."
    elif kinds[0] == "Coding":
        for item in value.split(",") if operator in ("in", "not-in") else [value]:
            yield from _coding_faults(run, name, item)
    elif kinds[0] in _COMPARED:
        for item in value.split(","):
            if not _is_of(kinds[0], re.sub("^(eq|ne|gt|lt|ge|le|sa|eb|ap)", "", item)):
                yield f"The property {quoted(name)} is compared with a value of type {kinds[0]}."


def _coding_faults(run: Run, name: str, literal: str) -> Iterator[str]:
    # Older value sets put a bar before the code.
    canonical, _, code = literal.rpartition("#" if "#" in literal else "|")
    system = run.catalog.terminology.system(canonical)
    if not is_absolute(canonical) or not code:
        yield f"The property {quoted(name)} is a Coding, which a filter writes as system#code."
    elif system.complete and not system.spelling(code):
        yield f"{quoted(canonical)} has no code {quoted(code)}."


def _regex_faults(pattern: str) -> Iterator[str]:
    try:
        compile_pattern(pattern)
    except PatternError as error:
        yield str(error)


def _is_of(kind: str, value: str) -> bool:
    if kind == "dateTime":
        return primitive_fault(kind, value) is None
    return bool(re.fullmatch(r"-?[0-9]+" + (r"(\.[0-9]+)?" if kind == "decimal" else ""), value))
