"""The rules of a ValueSet's definition."""

import re
from collections.abc import Iterator

from fhir_proposals.fhir.validation.nodes import Node, at, each, objects, text
from fhir_proposals.fhir.validation.primitives import primitive_fault
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.urls import is_absolute
from fhir_proposals.fhir.validation.wording import listed, quoted, suggestion

_HIERARCHY = ("is-a", "descendent-of", "is-not-a", "generalizes")
_COMPARED = ("integer", "decimal", "dateTime")


def _check(run: Run, value_set: Node) -> None:
    for side in ("include", "exclude"):
        for clause in each(value_set, "compose", side):
            if url := text(clause[0], "system"):
                _check_clause(run, clause, url)


def _check_clause(run: Run, clause: Node, url: str) -> None:
    system = run.catalog.terminology.system(url)
    if "|" in url:
        message = "A system cannot name a version. Put that in the element version."
        run.report("definition", at(clause, "system"), message)
    elif not is_absolute(url) or (system.fault and url.startswith(("http", "urn"))):
        run.report("code-system", at(clause, "system"), system.fault)
    else:
        is_held = system.complete and text(clause[0], "version") in ("", system.version)
        codes = [(at(node, "code"), text(node[0], "code")) for node in each(clause, "concept")]
        for rule in each(clause, "filter"):
            for message in _filter_faults(run, rule, url):
                run.report("definition", rule, message)
            if rule[0].get("property") == "concept" and rule[0].get("op") in _HIERARCHY:
                codes.append((at(rule, "value"), text(rule[0], "value")))
        for node, code in codes:
            if not is_held:
                run.unchecked.append(url)
            elif code and not system.spelling(code):
                message = f"{url} has no code {quoted(code)}."
                run.report("code-unknown", node, message, suggestion(code, system.displays))


def _filter_faults(run: Run, rule: Node, url: str) -> Iterator[str]:
    name, operator, value = (text(rule[0], key) for key in ("property", "op", "value"))
    held = run.definitions.code_system(url)
    for offered in objects(held, "filter"):
        if offered.get("code") == name and operator not in offered.get("operator", ()):
            yield f"{url} filters {quoted(name)} only with {listed(offered.get('operator', ()))}."
    kinds = [text(each, "type") for each in objects(held, "property") if each.get("code") == name]
    if not value:
        return
    if operator == "regex":
        if name == "concept":
            yield 'A regular expression filters "code" or a property, not "concept".'
        yield from _regex_faults(value)
    elif operator == "exists" or kinds == ["boolean"]:
        if value not in ("true", "false"):
            yield "The value of this filter is true or false."
    elif kinds and kinds[0] in _COMPARED:
        for item in value.split(","):
            if not _is_of(kinds[0], re.sub("^(eq|ne|gt|lt|ge|le|sa|eb|ap)", "", item)):
                yield f"The property {quoted(name)} is compared with a value of type {kinds[0]}."


def _regex_faults(pattern: str) -> Iterator[str]:
    from fhir_proposals.fhir.fhirpath import FhirPathError, evaluate

    try:
        evaluate("'a'.matches(%pattern)", None, pattern=pattern)
    except FhirPathError as error:
        yield error.message


def _is_of(kind: str, value: str) -> bool:
    if kind == "dateTime":
        return primitive_fault(kind, value) is None
    return bool(re.fullmatch(r"-?[0-9]+" + (r"(\.[0-9]+)?" if kind == "decimal" else ""), value))


CHECKS = {"ValueSet": _check}
