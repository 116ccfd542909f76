import pytest

from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.fhir.patch import PatchError, check_patch, read_operations
from tests.fhir.patch.support import op, patch

ORDER = "MedicationRequest"
DOSE = f"{ORDER}.dosageInstruction.where(sequence = 1).doseAndRate.dose.ofType(Quantity).value"
REASON = {"name": "reason", "valueCodeableConcept": {"text": "cost"}}


def check(*operations, target=ORDER, **options):
    return check_patch(target, patch(*operations), **options)


@pytest.mark.parametrize(
    "operation",
    [
        op("replace", DOSE, valueDecimal=Number("2.50")),
        op("replace", DOSE, valueInteger=20),
        op("replace", "status", valueString="on-hold"),
        op("replace", "status", _valueCode={"extension": [{"url": "urn:a"}]}),
        op("replace", "authoredOn", valueDate="2031-01-01"),
        op("replace", "medication.ofType(CodeableConcept)", valueReference={"display": "a"}),
        op("replace", "subject", valueReference={"reference": "https://a.test/Group/1/_history/2"}),
        op("replace", "status | subject", valueCode="active"),
        op("replace", "dispenseRequest.quantity", valueAge={"value": 1}),
        op("add", "contained.where(id = 'a/b')", name="anything", valueString="a"),
        op("add", ORDER, name="substitution", part=[{"name": "allowed", "valueBoolean": True}]),
        op("move", "dosageInstruction[0].timing.repeat.when", source=0, destination=1),
        op("delete", "note.where(text.matches('^[a-z]+$')) // it's old"),
    ],
)
def test_a_sound_operation_has_no_issue(operation):
    assert check(operation) == []


@pytest.mark.parametrize(
    ("operation", "rule", "pointer", "says"),
    [
        (op("delete", "note.where(text = 'long').txet"), "path", (1,), "(character 27 of the"),
        (op("delete", "notes"), "path", (1, "valueString"), "Did you mean `note`?"),
        (op("delete", "Patient.name"), "path", (1,), "applies to MedicationRequest"),
        (op("delete", "note["), "path", (1,), "Expected an expression"),
        (op("delete", "note /* ' */ .txet /* ' */"), "path", (1,), "Did you mean `text`?"),
        (
            op("delete", DOSE.replace(".ofType(Quantity)", "Quantity")),
            "path",
            (1,),
            "dose.ofType(Q",
        ),
        (op("delete", DOSE.replace("1", "'1'")), "path", (1,), "never equal"),
        (op("delete", "note.where(text.matches('('))"), "path", (1,), "regular expression"),
        (op("delete", "note.where(time < now())"), "path", (1,), "depend on the time"),
        (op("delete", "note.where(text.memberOf('urn:a'))"), "path", (1,), "`memberOf`"),
        (op("delete", ORDER), "path", (1,), "not the whole resource"),
        (op("delete", "note.count()"), "path", (1,), "computes a value"),
        (op("delete", "status.value"), "path", (1,), "computes a value"),
        (op("delete", f"note.where(text = '{'a' * 10_000}')"), "path", (1,), "longer than"),
        (op("move", "status", source=0, destination=1), "path", (1,), "a whole list"),
        (op("insert", "note[0]", index=0, valueAnnotation={}), "path", (1,), "a whole list"),
        (op("add", ORDER, name="nte", valueString="a"), "name", (2,), "Did you mean `note`?"),
        (op("add", ORDER, name="reportedBoolean", valueBoolean=True), "name", (2,), "`reported`"),
        (op("replace", DOSE, valueString="20"), "value", (2, "valueString"), "`valueDecimal`"),
        (op("replace", "note[0]", valueString="a"), "value", (2,), "`valueAnnotation`"),
        (op("replace", "id", valueString="not an id"), "value", (2,), "not a valid id"),
        (op("replace", "text", valueNarrative={}), "value", (2,), "nested parts"),
        (op("replace", "status", part=[REASON]), "value", (2,), "`valueCode`"),
        (op("replace", "status", valueCode="a", valueString="a"), "value", (2,), "exactly one"),
        (op("replace", "status", valueCode="stoped"), "value", (2,), "Did you mean `stopped`?"),
        (op("replace", "priority", valueCode="now"), "value", (2,), "asap, routine, stat, urgent"),
        (
            op("replace", "subject", valueReference={"reference": "Device/1"}),
            "value",
            (2,),
            "Group",
        ),
        (op("replace", "substitution", part=[REASON]), "value", (2,), "needs `allowed`"),
        (op("replace", "substitution", part=[REASON] * 2), "value", (2, "part", 1), "twice"),
        (
            op("replace", "substitution", part=[{"name": "allowedBoolean", "valueBoolean": True}]),
            "name",
            (2, "part", 0, "name"),
            "Write `allowed`",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_reported_once_at_its_place(operation, rule, pointer, says):
    (issue,) = check(op("delete", "note[0]"), operation)
    assert issue.rule == f"patch-{rule}"
    assert issue.pointer[: 3 + len(pointer)] == ("parameter", 1, "part", *pointer)
    assert issue.path.startswith(f"Parameters.parameter[1].part[{pointer[0]}]")
    assert says in f"{issue.message} {issue.hint}"


def test_every_faulty_operation_is_reported():
    issues = check(op("delete", "a"), op("delete", "note"), op("replace", "status", valueInteger=1))
    assert [issue.pointer[1] for issue in issues] == [0, 2]


def test_a_later_operation_may_supply_a_required_child():
    whole = op("add", ORDER, name="substitution", part=[REASON])
    rest = op("add", "substitution", name="allowed", valueBoolean=True)
    assert check(whole, rest) == []
    assert len(check(rest, whole)) == 1


def test_a_reference_to_a_new_resource_is_typed_by_the_caller():
    operation = op("replace", "subject", valueReference={"reference": "urn:uuid:a"})
    assert check(operation, type_of={"urn:uuid:a": "Patient"}.get) == []
    assert "type Device" in check(operation, type_of={"urn:uuid:a": "Device"}.get)[0].message


def test_a_required_binding_holds_for_a_concept_too():
    def status(system, code):
        concept = {"coding": [{"system": system, "code": code}]}
        return check(
            op("replace", "clinicalStatus", valueCodeableConcept=concept), target="Condition"
        )

    system = "http://terminology.hl7.org/CodeSystem/condition-clinical"
    assert status(system, "resolved") == []
    assert system in status("urn:other", "resolved")[0].hint


def with_parts(*parts):
    return patch({"name": "operation", "part": [*op("delete", "note")["part"], *parts]})


@pytest.mark.parametrize(
    ("parameters", "says"),
    [
        ({"resourceType": "Binary"}, "is a Parameters resource"),
        ({"resourceType": "Parameters", "parameters": []}, "Did you mean `parameter`?"),
        (patch({"name": "Operation"}), "is named `operation`"),
        (patch(op("remove", "note")), "one of: add, insert, delete, replace, move"),
        (patch(op("replace", "status")), "`replace` needs a part named `value`"),
        (patch(op("delete", "note", index=1)), "`delete` takes no part named `index`"),
        (patch(op("move", "note", source="0", destination=1)), "one `valueInteger`"),
        (patch({**op("delete", "note"), "modifierExtension": [{}]}), "modifier extension"),
        (with_parts({"name": "path", "valueString": "status"}), "appears twice"),
        (with_parts({"name": "allowMultipleMatches", "valueBoolean": True}), "No operation has"),
        (patch(*[op("delete", "note")] * 10_001), "more operations than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_misshapen_patch_is_refused_and_never_half_read(parameters, says):
    with pytest.raises(PatchError) as refusal:
        read_operations(parameters)
    assert says in str(refusal.value)
    assert check_patch(ORDER, parameters) == refusal.value.issues
    assert check_patch(ORDER, parameters, shape=False) == []
