"""A record in a few words, for the lines that label a diff."""

from collections.abc import Iterator

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, member, objects, text
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.concepts import status_code
from fhir_proposals.proposal.substances import Records, concepts_of, medication_of
from fhir_proposals.proposal.view.brief import brief, concept_words, dosage_words, doses_of
from fhir_proposals.proposal.words import listing

_TITLES = (
    "medicationCodeableConcept", "medicationReference", "vaccineCode", "name", "deviceName",
    "title", "code", "codeCodeableConcept", "description", "type", "serviceType", "appointmentType",
    "relationship", "topic", "category", "payload", "payor", "practitioner",
)  # fmt: skip
_DATES = (
    "start", "occurrenceDateTime", "occurrencePeriod", "effectiveDateTime", "effectivePeriod",
    "performedDateTime", "performedPeriod", "onsetDateTime", "period", "date",
)  # fmt: skip
_STATUSES = ("status", "clinicalStatus", "verificationStatus")
_ORDINARY = ("active", "final", "current", "completed", "finished", "requested", "confirmed")
_NEGATING = ("refuted", "entered-in-error", "not-done", "not-taken", "cancelled", "revoked")
_ENDED = ("stopped", "completed", "cancelled", "revoked", "entered-in-error")
_MOST_ITEMS = 4
_MOST_DOSES = 12


def title_key(resource: Resource) -> str | None:
    """The element that names a record."""
    return next(
        (
            key
            for key in _TITLES
            if key in resource and (text(resource, key, "text").strip() or brief(resource[key]))
        ),
        None,
    )


def title(resource: Resource, records: Records) -> str:
    """What a record is called: "Lisinopril". It is "" for one that has no name."""
    key = title_key(resource)
    if key == "medicationReference" and (drug := medication_of(resource, records)):
        return _with_ingredients(title(drug, {}), drug) or brief(resource[key])
    if key and names_a_drug(resource, key):
        return concept_words(member(resource, key), drug=True) or brief(resource[key])
    return brief(resource[key]) if key else ""


def names_a_drug(resource: Resource, key: str) -> bool:
    """Whether an element is the drug, vaccine or allergen that its record is about."""
    about_one = resource.get("resourceType") in ("Medication", "AllergyIntolerance")
    return key in ("medicationCodeableConcept", "vaccineCode") or (about_one and key == "code")


def patient_name(patient: Resource) -> str:
    """A person's official name, safe to show, or "". It says so if they have died."""
    name = brief(patient.get("name"))
    return f"{name} (deceased)" if name and is_deceased(patient) else name


def is_deceased(patient: Resource) -> bool:
    """Whether a patient is recorded as having died."""
    return bool(patient.get("deceasedBoolean")) or "deceasedDateTime" in patient


def ending(order: Resource) -> str:
    """The status of an order that is over, such as "stopped", or ""."""
    status = text(order, "status")
    is_order = text(order, "resourceType").endswith(("Request", "Order"))
    return status if is_order and status in _ENDED else ""


def negation(resource: Resource) -> str:
    """What turns a record into its opposite, such as "refuted", or ""."""
    return listing(status for status in _statuses(resource) if status in _NEGATING)


def is_in_error(resource: Resource) -> bool:
    """Whether a record is marked as one that should never have been made."""
    return any(
        "entered-in-error" in (resource.get(key), status_code(member(resource, key)))
        for key in _STATUSES
    )


def described(resource: Resource, records: Records, *, negated: bool = True) -> str:
    """A record's title and main details: "Lisinopril, 10 mg, once a day".

    Without `negated` it leaves out the `negation`, for a line that has already said that.
    """
    unsaid = _ORDINARY if negated else (*_ORDINARY, *_NEGATING)
    parts = (
        title(resource, records).rstrip("."),
        "NOT to be carried out" if negated and resource.get("doNotPerform") else "",
        *_findings(resource),
        _dosages(resource),
        next((brief(resource[key]) for key in _DATES if key in resource), ""),
        *(status for status in _statuses(resource) if status not in unsaid),
        f"intent {brief(resource['intent'])}" if resource.get("intent", "order") != "order" else "",
        resource["priority"] if resource.get("priority") in ("urgent", "asap", "stat") else "",
    )
    return ", ".join(filter(None, parts))


def _with_ingredients(name: str, drug: Resource) -> str:
    """A Medication's name, and in brackets the active ingredients and strengths that it omits."""
    active = (each for each in objects(drug, "ingredient") if each.get("isActive") is not False)
    named = ((brief(e.get("itemCodeableConcept")), brief(e.get("strength"))) for e in active)
    unsaid = listing(
        f"{item} {strength}".strip()
        for item, strength in named
        if strength or item.lower() not in name.lower()
    )
    return f"{name} [{unsaid}]" if name and unsaid else name or unsaid


def _statuses(resource: Resource) -> Iterator[str]:
    return (brief(resource[key]) for key in _STATUSES if key in resource)


def _findings(resource: Resource) -> Iterator[str]:
    yield _result(resource)
    components = objects(resource, "component")
    yield from (f"{brief(c.get('code'))} {_result(c)}".strip() for c in components[:_MOST_ITEMS])
    if len(components) > _MOST_ITEMS:
        yield f"and {len(components) - _MOST_ITEMS} more"
    yield brief(resource.get("bodySite"))
    yield brief(resource.get("doseQuantity"))
    yield f"{brief(resource['criticality'])} criticality" if "criticality" in resource else ""
    yield reaction_words(objects(resource, "reaction"))
    yield listing(filter(None, (brief(c.get("code")) for c in objects(resource, "condition"))))
    yield "subpotent" if resource.get("isSubpotent") else ""
    if resource.get("resourceType") == "NutritionOrder":
        diets = (*objects(resource.get("oralDiet"), "type"), *concepts_of(resource, {}))
        yield listing(map(brief, diets)) or brief(text(resource, "oralDiet", "instruction"))


def reaction_words(reactions: list[Resource]) -> str:
    """The signs of some allergic reactions, those of severe ones first."""
    return listing(
        brief(sign) + (" (severe)" if reaction.get("severity") == "severe" else "")
        for reaction in sorted(reactions, key=lambda each: each.get("severity") != "severe")
        for sign in objects(reaction, "manifestation")
    )


def _result(holder: Resource) -> str:
    if "dataAbsentReason" in holder:
        return f"no value ({brief(holder['dataAbsentReason'])})"
    return brief(choice(holder, "value")[1])


def dosages_of(resource: Resource) -> list[Resource]:
    """The dosages of an order, a dispense, a statement or an administration."""
    listed = objects(resource, "dosageInstruction") or objects(resource, "dosage")
    return listed or list(filter(None, [member(resource, "dosage")]))


def _dosages(resource: Resource) -> str:
    dosages = dosages_of(resource)
    said = [dosage_words(dosage) for dosage in dosages[:_MOST_ITEMS]]
    if rest := dosages[_MOST_ITEMS:]:
        # A slip is as likely in the last step of a taper as in the first.
        doses = listing((brief(dose) for each in rest for dose in doses_of(each)), _MOST_DOSES)
        said.append(f"and {counted(len(rest), 'more dosage')}" + (doses and f" ({doses})"))
    return "; ".join(filter(None, said))
