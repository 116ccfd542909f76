from itertools import product

import pytest

from fhir_proposals.fhir.definitions import CORE_BASE
from tests.fhir.patch.support import NOTE, assert_round_trip, op
from tests.fhir.patch.test_apply import patient, resolved
from tests.proposal import clinic

UNKNOWN = {"url": CORE_BASE + "data-absent-reason", "valueCode": "unknown"}
NULL = {"url": CORE_BASE + "iso21090-nullFlavor", "valueCode": "UNK"}
BIRTH_TIME = {"url": CORE_BASE + "patient-birthTime", "valueDateTime": "1980-01-01T04:30:00Z"}
NEW_DATE = op("replace", "Patient.birthDate", valueDate="1981-02-03")


def having(*extensions, **more):
    return {**more, "extension": list(extensions)}


@pytest.mark.parametrize(
    ("extra", "left"),
    [
        (having(UNKNOWN), None),
        (having(NULL, id="born"), {"id": "born"}),
        (having(UNKNOWN, NOTE, NULL), having(NOTE)),
    ],
)
def test_a_value_takes_the_place_of_the_reason_for_having_none(extra, left):
    after = resolved(patient(_birthDate=extra), NEW_DATE).resource
    assert after == patient(birthDate="1981-02-03", **({"_birthDate": left} if left else {}))


def test_it_does_so_in_a_list_and_in_a_choice_that_changes_type():
    name = {"given": [None, "Bea"], "_given": [having(UNKNOWN), None]}
    before = patient(name=[name], _deceasedBoolean=having(UNKNOWN))
    given = op("replace", "name.given[0]", valueString="Ada")
    died = op("replace", "deceased", valueDateTime="2031")
    assert resolved(before, given, died).resource == patient(
        name=[{"given": ["Ada", "Bea"]}], deceasedDateTime="2031"
    )


def test_diff_writes_any_pair_of_value_and_extensions_exactly():
    extras = [None, having(UNKNOWN), having(UNKNOWN, NOTE), having(NOTE, id="a")]
    states = [pair for pair in product([None, "1980", "1981"], extras) if any(pair)]

    def holding(value, extra):
        single = {"birthDate": value, "_birthDate": extra}
        name = {"given": ["Ada", value], **({"_given": [None, extra]} if extra else {})}
        return patient(name=[name], **{key: held for key, held in single.items() if held})

    for before, after in product(states, repeat=2):
        assert_round_trip(holding(*before), holding(*after))


def warnings_of(operation, **elements):
    entry = clinic.patch("Patient/ada", operation)
    return clinic.warnings(clinic.planned(entry, records=[clinic.patient(**elements)]))


def test_the_plan_warns_of_an_extension_that_outlives_its_value():
    born = {"birthDate": "1980-01-01", "_birthDate": having(BIRTH_TIME)}
    assert "kept-extension" in warnings_of(NEW_DATE, **born)
    own = having({**BIRTH_TIME, "valueDateTime": "1981-02-03T04:30:00Z"})
    both = op("replace", "Patient.birthDate", valueDate="1981-02-03", _valueDate=own)
    assert "kept-extension" not in warnings_of(both, **born)
    other = op("add", "Patient", name="photo", valueAttachment={"title": "Synthetic"})
    assert "kept-extension" not in warnings_of(other, **born)


def test_the_plan_warns_of_one_in_a_list_and_in_a_choice():
    name = {"given": ["Ada", "Bea"], "_given": [None, having(NOTE)]}
    renamed = op("replace", "Patient.name.given[1]", valueString="Cy")
    assert "kept-extension" in warnings_of(renamed, name=[name])
    twin = op("replace", "Patient.multipleBirth", valueInteger=2)
    held = {"multipleBirthBoolean": True, "_multipleBirthBoolean": having(NOTE)}
    assert "kept-extension" in warnings_of(twin, **held)


@pytest.mark.parametrize(
    "operation",
    [
        op("replace", "Patient.birthDate", valueDate="1981-02-03", _valueDate=having(UNKNOWN)),
        op(
            "add",
            "Patient.birthDate",
            name="extension",
            part=[
                {"name": "url", "valueUri": UNKNOWN["url"]},
                {"name": "value", "valueCode": "unknown"},
            ],
        ),
    ],
)
def test_the_plan_warns_of_a_value_that_a_patch_also_calls_absent(operation):
    assert "absent-value" in warnings_of(operation, birthDate="1980-01-01")


def test_the_plan_warns_of_a_value_given_to_a_data_type_that_is_called_absent():
    number = op("add", "Patient.telecom", name="value", valueString="555-0100")
    for _ in range(3):  # The validator takes short cuts for what it has met before.
        assert "absent-value" in warnings_of(number, telecom=[having(UNKNOWN, system="phone")])
