import random
from contextlib import suppress

import jsonpatch
import pytest

from fhir_proposals.fhir.jsonio import Number, clone, dumps, same
from fhir_proposals.fhir.patch import PatchError, apply, apply_patch, check_patch, resolve_patch
from tests.fhir.fhirpath.support import ABSENT, MALFORMED, PATIENT, WITH_SIBLINGS
from tests.fhir.patch.support import op, patch

NAME = {"given": ["Ada", "Bea"], "_given": [None, ABSENT]}
WEIGHT = "Patient.extension('https://clinic.test/weight').value"


def patient(**members):
    return {"resourceType": "Patient", **members}


def resolved(resource, *operations):
    """Also shows that the inputs stay as they were, and that JSON Patch does the same."""
    parameters = patch(*operations)
    inputs = dumps([resource, parameters])
    resolution = resolve_patch(resource, parameters)
    assert dumps([resource, parameters]) == inputs
    assert same(jsonpatch.apply_patch(resource, resolution.json_patch), resolution.resource)
    return resolution


@pytest.mark.parametrize(
    ("before", "operation", "after"),
    [
        pytest.param(
            {"birthDate": "1980", "_birthDate": ABSENT},
            op("replace", "Patient.birthDate", valueDate="1981"),
            {"birthDate": "1981", "_birthDate": ABSENT},
            id="replace keeps a primitive's extensions",
        ),
        pytest.param(
            {"birthDate": "1980", "_birthDate": {"id": "old"}},
            op("replace", "birthDate", _valueDate=ABSENT),
            {"_birthDate": ABSENT},
            id="replace takes the value's own extensions",
        ),
        pytest.param(
            {"deceasedBoolean": True, "_deceasedBoolean": ABSENT},
            op("replace", "deceased.ofType(boolean)", valueDate="2031-01-01"),
            {"deceasedDateTime": "2031-01-01", "_deceasedDateTime": ABSENT},
            id="the value's type picks the key",
        ),
        pytest.param(
            {"extension": [{"url": "urn:a", "valueCode": "a", "_valueCode": ABSENT}]},
            op("replace", "extension.value", valueCoding={"code": "a"}),
            {"extension": [{"url": "urn:a", "valueCoding": {"code": "a"}}]},
            id="a complex value leaves no sibling behind",
        ),
        pytest.param(
            {"active": True, "birthDate": "1980", "_birthDate": ABSENT},
            op("delete", "birthDate"),
            {"active": True},
            id="delete takes the extensions too",
        ),
        pytest.param(
            {"name": [NAME]},
            op("delete", "name.given[0]"),
            {"name": [{"given": ["Bea"], "_given": [ABSENT]}]},
            id="delete keeps two arrays in step",
        ),
        pytest.param(
            {"name": [NAME]},
            op("delete", "name.given[1].extension"),
            {"name": [{"given": ["Ada", "Bea"]}]},
            id="an emptied sibling goes and its value stays",
        ),
        pytest.param(
            {"contact": [{"name": {"_family": ABSENT}}]},
            op("delete", "contact.name.family.extension"),
            {},
            id="emptied parents go",
        ),
        pytest.param(
            {"name": [NAME]},
            op("insert", "name.given", index=1, valueString="Cy"),
            {"name": [{"given": ["Ada", "Cy", "Bea"], "_given": [None, None, ABSENT]}]},
            id="insert keeps two arrays in step",
        ),
        pytest.param(
            {"name": [{"given": ["Ada", "Bea", "Cy"], "_given": [ABSENT]}]},
            op("move", "name.given", source=0, destination=2),
            {"name": [{"given": ["Bea", "Cy", "Ada"], "_given": [None, None, ABSENT]}]},
            id="move pads a short sibling",
        ),
        pytest.param(
            {"name": [{"given": ["Ada", "Bea"]}]},
            op("add", "name.given[1]", name="id", valueString="b"),
            {"name": [{"given": ["Ada", "Bea"], "_given": [None, {"id": "b"}]}]},
            id="add makes a sibling",
        ),
        pytest.param(
            {},
            op(
                "add",
                "Patient",
                name="extension",
                part=[{"name": "url", "valueUri": "urn:a"}, {"name": "value", "valueCode": "b"}],
            ),
            {"extension": [{"url": "urn:a", "valueCode": "b"}]},
            id="an extension arrives as nested parts",
        ),
        pytest.param(
            {},
            op("add", "Patient", name="contained", resource={"resourceType": "Device", "id": "d"}),
            {"contained": [{"resourceType": "Device", "id": "d"}]},
            id="a contained resource arrives as a resource",
        ),
    ],
)
def test_an_operation_has_exactly_its_effect(before, operation, after):
    assert resolved(patient(**before), operation).resource == patient(**after)


def test_everything_else_stays_as_it_was_written():
    result = resolved(PATIENT, op("replace", "gender", valueCode="other")).resource
    assert dumps(result) == dumps(PATIENT).replace("female", "other")
    assert "70.50" in dumps(result)


def test_the_result_shares_nothing_with_the_inputs_or_the_changes():
    value = {"family": "New"}
    resolution = resolved(
        PATIENT,
        op("add", "Patient", name="name", valueHumanName=value),
        op("replace", "name[2].family", valueString="Newer"),
    )
    resolution.resource["telecom"].clear()
    assert PATIENT["telecom"]
    assert resolution.changes[0].after == resolution.json_patch[0]["value"] == value
    assert value == {"family": "New"}


def test_each_change_says_what_was_written_and_read():
    changes = resolved(
        PATIENT,
        op("replace", f"{WEIGHT}.ofType(Quantity).value", valueDecimal=Number("71.0")),
        op("replace", "where(active).managingOrganization.resolve().name", valueString="B"),
        op("add", "birthDate", name="id", valueString="b"),
        op("delete", "address | managingOrganization.reference"),
        op("delete", "deceased"),
        op("move", "name[0].given", source=1, destination=0),
    ).changes
    assert [
        (c.pointer, c.element.removeprefix("Patient."), c.before, c.after) for c in changes
    ] == [
        (("extension", 0, "valueQuantity", "value"), "extension.value.value", 70.5, 71),
        (("contained", 0, "name"), "contained.name", "Test Clinic", "B"),
        (("_birthDate", "id"), "birthDate.id", None, "b"),
        (("managingOrganization",), "managingOrganization", {"reference": "#org"}, None),
        (None, "", None, None),
        (("name", 0, "given"), "name.given", ["Ada", "Bea"], ["Bea", "Ada"]),
    ]
    assert changes[1].reads >= {"active", "managingOrganization", "contained"}
    assert changes[3].reads == {"address", "managingOrganization"}
    assert [change.touches for change in changes[2:5]] == [
        "birthDate",
        "managingOrganization",
        None,
    ]


@pytest.mark.parametrize(
    ("operation", "reason", "says"),
    [
        (op("replace", "deceased", valueBoolean=True), "no-match", "matches nothing"),
        (op("add", "address", name="city", valueString="a"), "no-match", "matches nothing"),
        (op("insert", "address", index=0, valueAddress={"city": "a"}), "no-match", "nothing"),
        (op("delete", "name.given.where($this = 'Ada')"), "several", "matches 2 elements"),
        (op("add", "name", name="text", valueString="a"), "several", "matches 2 elements"),
        (op("move", "name.given", source=0, destination=1), "several", "several lists"),
        (op("add", "Patient", name="gender", valueCode="male"), "exists", "Use `replace`"),
        (op("add", "Patient", name="multipleBirth", valueBoolean=True), "exists", "already"),
        (op("insert", "name", index=3, valueHumanName={"text": "a"}), "range", "from 0 to 2"),
        (op("move", "name", source=-1, destination=0), "range", "`source` must be"),
        (op("move", "name", source=0, destination=2), "range", "from 0 to 1"),
        (op("delete", "name.gven"), "malformed", "Did you mean `given`?"),
        (op("delete", "contained.extension.valueString | extension.valueCode"), "malformed", "ofT"),
        (op("delete", "contained.nmae"), "malformed", "Did you mean `name`?"),
        (op("delete", "descendants().valueCode"), "malformed", "value.ofType(code)"),
        (op("delete", "where(active) | address"), "malformed", "not the whole resource"),
        (op("delete", "address | 1"), "malformed", "computes a value"),
        (op("delete", "('Organization/1').resolve().id"), "malformed", "only contained"),
        (op("move", "contained.name", source=0, destination=0), "malformed", "a whole list"),
        (op("replace", "contained.name", valueBoolean=True), "malformed", "Give it as `valueStr"),
        (op("replace", "birthDate", valueDate="1981-02-29"), "malformed", "not a valid date"),
        (op("replace", "active", valueBoolean="false"), "malformed", "boolean"),
        (op("replace", WEIGHT, valueQuantity={"value": "71"}), "malformed", "decimal"),
        (op("replace", WEIGHT, valueQuantity={"valeu": 71}), "malformed", "mean `value`?"),
        (op("replace", "name[0]", valueHumanName={"given": "Ada"}), "malformed", "an array"),
        (op("replace", "name[0]", valueHumanName={}), "malformed", "not empty"),
        (op("replace", "contained", resource={"id": "a"}), "malformed", "resourceType"),
    ],
)
def test_a_refusal_names_its_operation_and_its_reason(operation, reason, says):
    with pytest.raises(PatchError) as refusal:
        apply_patch(PATIENT, patch(op("replace", "active", valueBoolean=True), operation))
    assert (refusal.value.operation, refusal.value.reason) == (1, reason)
    assert says in str(refusal.value)


def test_json_of_the_wrong_shape_is_refused_where_it_would_be_edited():
    with pytest.raises(PatchError, match=r"not valid at Patient\.name"):
        apply_patch(MALFORMED[0], patch(op("add", "Patient", name="name", valueHumanName=NAME)))


def test_a_patch_cannot_nest_a_resource_past_the_limit():
    inner = [{"name": "url", "valueUri": "urn:a"}]
    steps = [
        op("add", "Patient" + ".extension" * n, name="extension", part=inner) for n in range(60)
    ]
    with pytest.raises(PatchError, match="nested more deeply"):
        apply_patch(patient(), patch(*steps))


def test_the_limit_on_work_covers_all_operations_together(monkeypatch):
    monkeypatch.setattr(apply, "MAX_STEPS", 2000)
    costly = op("delete", "descendants().where(id = 'none')")
    assert apply_patch(PATIENT, patch(costly)) == PATIENT
    with pytest.raises(PatchError, match="more work than the limit"):
        apply_patch(PATIENT, patch(*[costly] * 100))


def test_random_patches_on_any_data_are_applied_or_refused_but_never_crash():
    paths = "Patient name name[0] name[0].given name.given[0] name.given[1] name.family birthDate"
    paths += " birthDate.extension gender telecom telecom[0].value extension[1].value contained"
    paths += " contained[0] contained[0].id managingOrganization.reference name.given.extension"
    names = ["given", "id", "extension", "name", "value", "deceased", "contained", "resourceType"]
    junk = [
        None,
        0,
        True,
        "",
        "a",
        [],
        {},
        [None],
        ABSENT,
        NAME,
        [{"name": "url", "valueUri": "a"}],
    ]
    keys = ["valueString", "_valueString", "valueHumanName", "part", "resource", "valueDate"]
    seeded, applied = random.Random(6), 0
    for _ in range(4000):
        value, path = (
            {seeded.choice(keys): clone(seeded.choice(junk))},
            seeded.choice(paths.split()),
        )
        operation = seeded.choice(
            [
                op("add", path, name=seeded.choice(names), **value),
                op("insert", path, index=seeded.randrange(3), **value),
                op("replace", path, **value),
                op("move", path, source=seeded.randrange(2), destination=0),
                op("delete", path),
            ]
        )
        if seeded.random() < 0.2:
            part = seeded.choice(operation["part"])
            part[seeded.choice(list(part))] = seeded.choice(junk)
        assert all(issue.is_error for issue in check_patch("Patient", patch(operation)))
        with suppress(PatchError):
            resolved(seeded.choice([PATIENT, WITH_SIBLINGS, *MALFORMED]), operation)
            applied += 1
    assert applied > 400
