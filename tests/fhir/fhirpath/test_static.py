import pytest

from fhir_proposals.fhir.fhirpath import FhirPathTypeError, compile_path


def check(text, type_name="MedicationRequest", **options):
    return compile_path(text).check(type_name, **options)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("stauts", "`stauts` is not an element of MedicationRequest. Did you mean `status`?"),
        ("note.where(txet = 'a')", "Did you mean `text`?"),
        ("dosageInstruction.doseAndRate.doseQuantity", "Write `dose.ofType(Quantity)`."),
        ("Patient.name", "starts at `Patient`, but it applies to MedicationRequest"),
        ("Medicationrequest.status", "Did you mean `MedicationRequest`?"),
        ("medication.ofType(Coding)", "This is CodeableConcept or Reference, never Coding"),
        ("medication.ofType(Reference).coding", "not an element of Reference"),
        ("note.first", "write `first()`"),
        ("subject.startsWith('a')", "`startsWith` needs String, but this is Reference"),
        ("status > 1", "`>` does not apply to code and Integer"),
        ("authoredOn + 1", "`+` does not apply to dateTime and Integer"),
        ("note['a']", "needs Integer"),
        ("descendants().first()", "needs an order"),
        ("%befor.status", "Did you mean `%before`?"),
        ("%before.stauts", "Did you mean `status`?"),
        ("dosageInstruction.where(sequence = '1')", "integer and String are never equal"),
        ("substitution.where(allowed.ofType(boolean) != 'true')", "never equal"),
        ("medication = 'aspirin'", "never equal"),
    ],
)
def test_what_is_wrong_for_all_data_is_refused_with_a_hint(text, says):
    with pytest.raises(FhirPathTypeError) as refusal:
        check(text, variables={"before": "MedicationRequest"})
    assert says in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "types", "many"),
    [
        ("MedicationRequest.status", {"code"}, False),
        ("dosageInstruction.doseAndRate.dose", {"Quantity", "Range"}, True),
        ("dosageInstruction[0].timing.repeat", {"Timing.repeat"}, False),
        ("contained.ofType(Medication).code", {"CodeableConcept"}, True),
        ("subject.resolve().ofType(Patient).birthDate", {"date"}, False),
        ("status.extension('urn:a').url", {"uri"}, True),
        ("status | authoredOn + 1 day", {"code", "System.DateTime"}, True),
        ("note.count() / 2", {"System.Decimal"}, False),
        ("authoredOn = '2031' and subject = requester", {"System.Boolean"}, False),
        ("contained.code", None, True),
        ("descendants().anything", None, True),
    ],
)
def test_a_sound_expression_has_a_type(text, types, many):
    found = check(text)
    assert (found.types, found.many) == (types, many)


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("MedicationRequest", set()),
        ("MedicationRequest.note.where(text = 'a').text", {"note"}),
        ("where(status = 'active').medication", {"status", "medication"}),
        ("note.where(%resource.priority = 'stat')", {"note", "priority"}),
        ("note.where(%context.intent.exists())", {"note", "intent"}),
        ("iif(doNotPerform, note, identifier)", {"doNotPerform", "note", "identifier"}),
        ("select($this).extension('urn:a')", {"extension"}),
        ("note[%rootResource.category.count()]", {"note", "category"}),
        ("repeat(note)", {"note"}),
        ("medication.resolve().id", {"medication", "contained", "id"}),
    ],
)
def test_the_check_lists_the_top_level_elements_that_are_read(text, reads):
    assert check(text).reads == reads


@pytest.mark.parametrize(
    "text",
    [
        "descendants().ofType(Quantity)",
        "children()",
        "note.where(%resource = %resource)",
        "note.where(%resource.hasExtension('urn:a') or %resource.descendants().exists())",
        "note.repeat(%resource).status",
        "note.aggregate(%resource).status",
        "note.aggregate($total.status, %resource)",
        "(%resource | note).status",
    ],
)
def test_looking_at_the_whole_resource_reads_every_element(text):
    assert {"status", "subject", "note", "meta"} <= check(text).reads
