"""Check a code against its own code system, whatever its element is bound to."""

from collections.abc import Sequence

from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.validation.checks.code_hints import same_code
from fhir_proposals.fhir.validation.checks.urls import is_absolute
from fhir_proposals.fhir.validation.nodes import Node, at
from fhir_proposals.fhir.validation.primitives import matcher
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.codes import Coding, System
from fhir_proposals.fhir.validation.wording import quoted

_OTHER_SCHEME = r"(?!https?:|urn:)[a-z][a-z0-9+.-]*:.+"


def check_coding(run: Run, node: Node, value_sets: Sequence[str] = ()) -> None:
    """Check the `system` and `code` of a Coding or a Quantity, and a Coding's `display`.

    `value_sets` are those that its element is bound to.
    """
    value = node.value
    url, code = value.get("system"), value.get("code")
    if type(code) is not str or not code:
        return
    if type(url) is not str or not url:
        if url is None and node.type == "Coding":
            run.report("code-without-system", node, "This code has no system to give it meaning.")
        return
    if url == UCUM:
        check_unit(run, node)
        return
    terminology = run.catalog.terminology
    version = text(value, "version") if "version" in value else ""
    system = terminology.in_version(url, version)
    if system is None:
        if node.key != "coding" and terminology.system(url).is_loaded:
            message = f"{url} is loaded, but not in version {quoted(version)}."
            run.report("code-system", at(node, "version"), message, "Correct it, or leave it out.")
        # The codes of one version say nothing of another's.
        system, url = System({}), f"{url}|{version}"
    if system.fault or system.meant:
        is_bound = any(run.definitions.resource("ValueSet", each) for each in value_sets)
        _report_system(run, node, system, is_bound)
    elif system.displays and (held := system.spelling(code)):
        if node.type == "Coding" and "display" in value:
            _check_display(run, node, system, Coding(url, held, version))
    elif system.complete:
        if terminology.lacks(Coding(url, code, version)):
            message = f"{url} has no code {quoted(code)}."
            run.report("code-unknown", at(node, "code"), message, same_code(code, system.displays))
    elif url == "urn:ietf:rfc:3986":
        if not is_absolute(code):
            message = f"The codes of {url} are absolute URIs, which {quoted(code)} is not."
            run.report("code-unknown", at(node, "code"), message)
    elif terminology.server:
        _ask_server(run, node)
    else:
        run.unchecked.append(url)


def check_unit(run: Run, node: Node) -> None:
    """Check a `code` that is said to be a unit of UCUM."""
    from fhir_proposals.fhir.ucum.units import read_unit, respelt

    code = node.value.get("code")
    if type(code) is str and code and node.value.get("system") == UCUM and not read_unit(code):
        hint = f"Did you mean {quoted(meant)}?" if (meant := respelt(code)) else ""
        run.report("unit", at(node, "code"), f"{quoted(code)} is not a unit of UCUM.", hint)


def _report_system(run: Run, node: Node, system: System, is_bound: bool) -> None:
    message = system.fault or f"{quoted(node.value['system'])} is not the URI of a code system."
    hint = f"Did you mean {quoted(system.meant)}?" if system.meant else ""
    # HL7's validator lets a near miss through in a CodeableConcept, where other codings may do.
    tolerated = node.key == "coding" and not system.fault
    # Where a binding judges the code, it also takes a URI of any other scheme in lower case.
    tolerated |= is_bound and bool(matcher(_OTHER_SCHEME)(node.value["system"]))
    run.report("code-system", at(node, "system"), message, hint, "warning" if tolerated else None)


def _check_display(run: Run, node: Node, system: System, coding: Coding) -> None:
    display = text(node.value, "display")
    names: Sequence[str] = system.displays[coding.code]
    if system.is_loaded and (language := text(run.scope.node.value, "language")):
        names = run.catalog.terminology.displays_in(coding, language) or names
    if display in names or not display or not names:
        return
    if display.lower() not in (name.lower() for name in names):
        _report_display(run, node, names[0])


def _report_display(run: Run, node: Node, preferred: str) -> None:
    message = f"This is not a display of the code {quoted(node.value['code'])}."
    hint = f"Write {quoted(preferred)}, and put other wording in text." if preferred else ""
    run.report("code-display", at(node, "display"), message, hint)


def _ask_server(run: Run, node: Node) -> None:
    keys = Coding._fields if node.type == "Coding" else ("system", "code")
    coding = Coding(*(text(node.value, key) for key in keys))
    verdict = run.catalog.terminology.ask(coding, None)
    if verdict.valid is None:
        run.unchecked.append(coding.system)
    elif not verdict.valid:
        message = f"The terminology server finds no code {quoted(coding.code)} in {coding.system}."
        run.report("code-unknown", at(node, "code"), message, verdict.message)
    elif not verdict.display_ok:
        _report_display(run, node, verdict.display)
