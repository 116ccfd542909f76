"""Check a coded value against the value set that its element is bound to."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions
from fhir_proposals.fhir.definitions.numbering import version_fits
from fhir_proposals.fhir.definitions.value_sets import ANY_SYSTEM, Membership, membership
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, objects, text
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.validation.checks.code_hints import same_code, unit_among
from fhir_proposals.fhir.validation.nodes import Node, each
from fhir_proposals.fhir.validation.primitives import matcher
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.codes import Coding
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import listed, quoted

_BINDABLE = ("CodeableConcept", "Coding", "Quantity", "code", "string", "uri", "url", "canonical")
_MAX_VALUE_SET = CORE_BASE + "elementdefinition-maxValueSet"
_ADDITIONAL = (
    "http://hl7.org/fhir/tools/StructureDefinition/additional-binding",
    "http://hl7.org/fhir/5.0/StructureDefinition/extension-ElementDefinition.binding.additional",
)
UNKNOWN = Membership({}, frozenset({ANY_SYSTEM}))
# These code systems define value sets by URL alone, with no resource to load.
_IMPLICIT = ("http://loinc.org/vs", "http://snomed.info/sct?fhir_vs")
_TOKEN = r"[\w!#$&^.+*-]+"
_ISO_639_1 = (
    "a[abefkmnrsvyz]|b[aeghimnors]|c[aehorsuvy]|d[aevz]|e[elnostu]|f[afijory]|g[adlnuv]"
    "|h[aeiortuyz]|i[adegiknostuw]|j[aivw]|k[agijklmnorsuvwy]|l[abginotuv]|m[ghiklnorsty]"
    "|n[abdeglnorvy]|o[cjmrs]|p[ailst]|qu|r[mnouw]|s[acdeghiklmnoqrstuvw]|t[aeghiklnorstwy]"
    "|u[gkrz]|v[eio]|w[ao]|xh|y[io]|z[ahu]"
)

# The codes of these outside systems cannot be listed, but what is not of their form is not one.
_FORMS = {
    # R4 also gives its own three formats these short names.
    "urn:ietf:bcp:13": (rf"(?:{_TOKEN}/{_TOKEN}|xml|json|ttl)(?:\s*;.*)?", "text/plain"),
    "urn:ietf:bcp:47": (
        rf"(?i:{_ISO_639_1}|[a-z]{{3}}|[xi](?=-))(?:-[A-Za-z0-9]{{1,8}})*",
        "en-GB",
    ),
    "urn:iso:std:iso:4217": (r"[A-Z]{3}", "EUR"),
}


class Binding(NamedTuple):
    """A value set that a value must be from, or should be from if it can."""

    url: str
    required: bool
    members_in: Callable[[str], Membership]
    """What is known of one system's codes in it, which spares reading the other systems."""

    @property
    def members(self) -> Membership:
        """What is known of all of its codes."""
        return self.members_in("")


def binding_to(url: str, required: bool, container: Resource, definitions: Definitions) -> Binding:
    """A binding to a value set that is loaded, or is in `container` and named by `#id`."""
    if not url.startswith("#"):
        return Binding(url, required, lru_cache(partial(definitions.membership, url)))
    local = next((c for c in objects(container, "contained") if c.get("id") == url[1:]), None)
    return Binding(url, required, lru_cache(partial(membership, local, definitions)))


def _strength(element: Element) -> str:
    # R4 requires these units of every component of a vital sign, though they cover only the signs
    # themselves. HL7's validator corrects that in the same way.
    is_mistake = (element.definition["path"], text(element.definition, "binding", "valueSet")) == (
        "Observation.component.value[x]",
        "http://hl7.org/fhir/ValueSet/ucum-vitals-common|4.0.1",
    )
    return "extensible" if is_mistake else text(element.definition, "binding", "strength")


def bindings_of(element: Element, type_name: str, definitions: Definitions) -> Iterator[Binding]:
    """The bindings of one element that can be breached, whatever else the resource holds."""
    binding, strength = element.definition.get("binding", {}), _strength(element)
    urls = []
    if strength in ("required", "extensible") and text(binding, "valueSet"):
        urls.append((binding["valueSet"], strength == "required"))
    if strength == "extensible" or (strength == "preferred" and type_name == "code"):
        limits = extension_values(binding, _MAX_VALUE_SET)
        urls += [(url, True) for url in limits if isinstance(url, str)]
    for url, required in urls:
        yield binding_to(url, required, element.profile.structure, definitions)
    yield from (extra for extra, usage in _additional(element, definitions) if not usage)


def _additional(element: Element, definitions: Definitions) -> Iterator[tuple[Binding, list[Any]]]:
    """Each additional binding that can be breached, with the contexts that it is limited to."""
    for extra in objects(element.definition.get("binding"), "extension"):
        purpose = next(iter(extension_values(extra, "purpose")), None)
        if extra.get("url") in _ADDITIONAL and purpose in ("required", "maximum", "extensible"):
            for url in extension_values(extra, "valueSet"):
                structure, required = element.profile.structure, purpose != "extensible"
                binding = binding_to(url, required, structure, definitions)
                yield binding, extension_values(extra, "usage")


def conditional_checks(subject: Subject) -> Iterator[Check]:
    """The checks of the bindings that apply only when another element has a certain code."""
    for element in subject.elements if subject.type.name in _BINDABLE else ():
        for binding, usage in _additional(element, subject.catalog.definitions):
            systems = {text(context, "code", "system").partition("|")[0] for context in usage}
            # Any other context, such as a jurisdiction, cannot be told from the resource.
            if systems == {element.profile.url}:
                yield partial(_check_in_context, binding, usage)


def _check_in_context(binding: Binding, usage: list[Any], run: Run, node: Node) -> None:
    for context in usage:
        _, *keys = text(context, "code", "code").split(".")
        concept = node.child(context.get("valueCodeableConcept", {}), "CodeableConcept", "")
        found = each(run.scope.node, *keys) if keys else []
        actual = {coding[:2] for holder in found for coding in _codings(holder)}
        if actual.isdisjoint(coding[:2] for coding in _codings(concept)):
            return
    _check([binding], run, node)


def in_force(subject: Subject) -> list[Binding]:
    """The bindings that a subject's values are checked against."""
    if subject.type.name not in _BINDABLE:
        return []
    found: dict[tuple[str, bool], Binding] = {}
    for element in subject.elements:
        own = list(bindings_of(element, subject.type.name, subject.catalog.definitions))
        keys = [(binding.url.partition("|")[0], binding.required) for binding in own]
        # A profile that picks its own codes has used the freedom that an extensible binding gives.
        is_rebound = any(key not in found for key in keys)
        found.update(zip(keys, own, strict=True))
        if _states_codes(element):
            found = {key: binding for key, binding in found.items() if binding.required}
        elif is_rebound:
            found = {key: b for key, b in found.items() if b.required or key in keys}
    return sorted(found.values(), key=_breadth) if len(found) > 1 else list(found.values())


def _states_codes(element: Element) -> bool:
    stated = any(key.startswith(("fixed", "pattern")) for key in element.definition)
    return not element.profile.is_base and (stated or bool(element.children))


def _breadth(binding: Binding) -> tuple[bool, bool, int]:
    """The narrowest binding is checked first, so that its codes are the ones a message offers."""
    codes, open_systems = binding.members
    return not binding.required, bool(open_systems), sum(map(len, codes.values()))


def checks(subject: Subject) -> list[Check]:
    """The check of a subject's bindings, if it has any."""
    found = in_force(subject)
    return [partial(_check, found)] if found else []


def is_required(subject: Subject) -> bool:
    """Whether a binding demands a code, so that an extension cannot stand in for one."""
    return subject.type.name in _BINDABLE and "required" in map(_strength, subject.elements)


def _codings(node: Node) -> list[Coding]:
    value = node.value
    if isinstance(value, str):
        return [Coding("", value)]
    items = objects(value, "coding") if node.type == "CodeableConcept" else [value]
    found = (Coding(text(c, "system"), text(c, "code"), text(c, "version")) for c in items)
    return [coding for coding in found if coding.system and coding.code]


def is_member(run: Run, node: Node, url: str) -> bool | None:
    """Whether a coded value is in a value set. None if that cannot be told."""
    return holds(run, Binding(url, True, partial(run.definitions.membership, url)), node)


def holds(run: Run, binding: Binding, node: Node) -> bool | None:
    """Whether any coding of a value is in a binding's value set. None if that cannot be told."""
    answers = []
    for coding in _codings(node):
        if answer := _has(run, binding, coding):
            return True
        answers.append(answer)
    return None if None in answers else False


def _has(run: Run, binding: Binding, coding: Coding) -> bool | None:
    codes, open_systems = binding.members_in(coding.system)
    terminology = run.catalog.terminology
    for system in [coding.system] if coding.system else codes:
        known = codes.get(system, ())
        if coding.code in known or (
            known and terminology.system(system).spelling(coding.code) in known
        ):
            return True
    candidates = open_systems & {coding.system, ANY_SYSTEM} if coding.system else open_systems
    if not any(s not in _FORMS or matcher(_FORMS[s][0])(coding.code) for s in candidates):
        return False
    return terminology.ask(coding, binding.url).valid if terminology.server else None


def _check(bindings: list[Binding], run: Run, node: Node) -> None:
    for binding in bindings:
        answer = holds(run, binding, node)
        if answer is None and binding.required:
            open_systems = binding.members.open
            run.unchecked += [binding.url] if ANY_SYSTEM in open_systems else open_systems
        elif answer is False:
            _report(run, node, binding)
            return
        elif (
            answer and not isinstance(node.value, str) and _is_of_other_version(run, node, binding)
        ):
            message = f"{binding.url} has this code, but not from the version that is named."
            run.report("binding", node, message, "Correct the version, or leave it out.")
            return


def _is_of_other_version(run: Run, node: Node, binding: Binding) -> bool:
    codings = [
        coding
        for coding in _codings(node)
        if coding.system in binding.members_in(coding.system).codes
    ]
    return bool(codings) and all(c.version and _rules_out(run, binding, c) for c in codings)


def _rules_out(run: Run, binding: Binding, coding: Coding) -> bool:
    """Whether a value set takes a coding's system only in other versions than the one named."""
    terminology = run.catalog.terminology
    if terminology.system(coding.system).is_loaded:
        value_set = run.definitions.resource("ValueSet", binding.url) or {}
        clauses = objects(value_set.get("compose"), "include")
        pins = {text(c, "version") for c in clauses if c.get("system") == coding.system}
        return bool(pins) and not any(version_fits(coding.version, pin or "*") for pin in pins)
    # R4's value sets pin the version of R4's own systems, however loosely they are bound.
    return terminology.in_version(coding.system, coding.version) is None and (
        binding.required or coding.system.startswith("http://hl7.org/fhir/")
    )


def _report(run: Run, node: Node, binding: Binding) -> None:
    codings, name = _codings(node), binding.url.partition("|")[0]
    if not codings:
        # A unit need not be coded, and text may stand in where no code fits an open list.
        if binding.required and node.type != "Quantity":
            message = f"This needs a system and a code from the value set {name}."
            # HL7's validator does not hold half a Coding to its binding.
            # Nor does it hold anything to a value set that it cannot find.
            is_unknown = binding.members == UNKNOWN and not name.startswith(_IMPLICIT)
            severity: Severity = "warning" if node.type == "Coding" or is_unknown else "error"
            run.report("binding", node, message, _offer(run, binding, Coding("", "")), severity)
        return
    if codings[0].code.startswith("http://hl7.org/fhirpath/") and not binding.required:
        return  # R4 prescribes these as the types of ids, though its list of types lacks them.
    if all(_is_unknown(run, coding) for coding in codings):
        return  # The check of each coding against its system has said so.
    shown = listed((quoted(f"{c.system}#{c.code}" if c.system else c.code) for c in codings), "and")
    message = f"{shown} {'is' if len(codings) == 1 else 'are'} not in the value set {name}."
    if binding.required:
        # Offline, HL7's validator holds only a resource's language to the form of an outside code.
        by_form = not binding.members.open.isdisjoint(_FORMS) and not run.catalog.terminology.server
        is_certain = not by_form or (node.key == "language" and node.parent is run.scope.node)
        hint = _offer(run, binding, codings[0])
        run.report("binding", node, message, hint, None if is_certain else "warning")
    else:
        run.report("binding-extensible", node, message)


def _is_unknown(run: Run, coding: Coding) -> bool:
    if coding.system == UCUM:
        from fhir_proposals.fhir.ucum.units import read_unit

        return read_unit(coding.code) is None
    return run.catalog.terminology.lacks(coding)


def _offer(run: Run, binding: Binding, wrong: Coding) -> str:
    codes, open_systems = binding.members
    if examples := [_FORMS[system][1] for system in open_systems if system in _FORMS]:
        return f"Write a code of the form {quoted(examples[0])}."
    if open_systems or not codes:
        return ""
    if wrong.system and wrong.system not in codes:
        return f"Use a code of {listed(codes)}."
    offered = sorted(codes[wrong.system] if wrong.system else set().union(*codes.values()))
    if wrong.system == UCUM:
        return unit_among(wrong.code, offered)
    # A code that its system defines is no slip of the pen.
    systems = map(run.catalog.terminology.system, [wrong.system] if wrong.system else codes)
    is_defined = any(wrong.code in system.displays for system in systems)
    return ("" if is_defined else same_code(wrong.code, offered)) or f"Use {listed(offered)}."
