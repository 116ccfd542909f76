import pytest

from fhir_proposals.fhir.definitions import CORE_BASE, core
from fhir_proposals.fhir.definitions.snapshots import SnapshotError, laid_over_base

BY_SYSTEM = {"discriminator": [{"type": "value", "path": "system"}], "rules": "open"}


def profile(resource_type, *elements, name="p", base=None):
    return {
        "resourceType": "StructureDefinition",
        "id": name,
        "url": f"http://clinic.test/{name}",
        "name": name.title(),
        "status": "draft",
        "kind": "resource",
        "abstract": False,
        "type": resource_type,
        "baseDefinition": base or CORE_BASE + resource_type,
        "derivation": "constraint",
        "differential": {"element": list(elements)},
    }


def snapshot(structure, *loaded):
    elements = laid_over_base(structure, core().extended(loaded))["snapshot"]["element"]
    return {element["id"]: element for element in elements}


SLICED = profile(
    "Patient",
    {"path": "Patient.identifier", "slicing": BY_SYSTEM, "max": "3"},
    {"path": "Patient.identifier.value", "min": 1},
    {"path": "Patient.identifier", "sliceName": "mrn", "min": 1},
    {"path": "Patient.identifier.system", "fixedUri": "urn:mrn"},
    {"path": "Patient.identifier", "sliceName": "other"},
    name="sliced",
)


def test_a_data_type_unfolds_where_the_differential_reaches_into_it():
    elements = snapshot(profile("Patient", {"path": "Patient.name.family", "min": 1}))
    family = elements["Patient.name.family"]
    assert (family["min"], family["base"]) == (
        1,
        {"path": "HumanName.family", "min": 0, "max": "1"},
    )
    assert family["definition"]
    assert "Patient.address.city" not in elements
    assert core().type("HumanName").children["family"].element["min"] == 0


def test_slices_follow_the_order_of_a_differential_that_has_no_ids():
    elements = snapshot(SLICED)
    assert elements["Patient.identifier:mrn.system"]["fixedUri"] == "urn:mrn"
    assert "fixedUri" not in elements["Patient.identifier.system"]
    assert "fixedUri" not in elements["Patient.identifier:other.system"]
    assert elements["Patient.identifier:mrn.value"]["min"] == 1
    assert (
        elements["Patient.identifier:other"]["min"],
        elements["Patient.identifier:other"]["max"],
    ) == (0, "3")


def test_a_derived_profile_reaches_into_and_reslices_an_inherited_slice():
    derived = profile(
        "Patient",
        {"id": "Patient.identifier:mrn.use", "path": "Patient.identifier.use", "min": 1},
        {"path": "Patient.identifier", "sliceName": "mrn/old"},
        base=SLICED["url"],
    )
    elements = snapshot(derived, SLICED)
    assert elements["Patient.identifier:mrn.use"]["min"] == 1
    assert elements["Patient.identifier.use"]["min"] == 0
    assert elements["Patient.identifier:mrn/old.system"]["fixedUri"] == "urn:mrn"
    assert [e["sliceName"] for e in elements.values() if "sliceName" in e] == [
        "mrn",
        "mrn/old",
        "other",
    ]


def test_naming_a_choice_by_its_type_leaves_only_that_type():
    elements = snapshot(
        profile("Observation", {"path": "Observation.valueQuantity.unit", "min": 1})
    )
    assert elements["Observation.value[x]"]["type"] == [{"code": "Quantity"}]
    assert elements["Observation.value[x]:valueQuantity.unit"]["min"] == 1


def test_a_recursive_element_unfolds_one_level():
    elements = snapshot(
        profile("Parameters", {"path": "Parameters.parameter.part.name", "maxLength": 5})
    )
    assert elements["Parameters.parameter.part.name"]["maxLength"] == 5
    assert "contentReference" not in elements["Parameters.parameter.part"]
    assert (
        elements["Parameters.parameter.part.part"]["contentReference"]
        == CORE_BASE + "Parameters#Parameters.parameter"
    )


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ({"path": "Patient.nmae"}, "no element 'nmae'"),
        ({"path": "Patient.gender", "max": "*"}, "wider"),
        ({"path": "Patient.link.other", "min": 0}, "wider"),
        ({"path": "Patient.gender", "type": [{"code": "Quantity"}]}, "not Quantity"),
        ({"path": "Goal.status"}, "not Goal"),
        ({"path": "Patient.gender", "max": "many"}, "well-formed"),
    ],
)
def test_a_differential_that_does_not_fit_names_the_element(element, words):
    with pytest.raises(SnapshotError, match=words) as caught:
        snapshot(profile("Patient", element))
    assert caught.value.element == element["path"]


def test_a_loaded_profile_may_be_wider_than_its_base_as_in_hl7_s_tools():
    wide = profile("Patient", {"path": "Patient.gender", "max": "*"})
    assert laid_over_base(wide, core(), strict=False)["snapshot"]["element"][0]["id"] == "Patient"


def test_a_missing_or_circular_base_is_an_error():
    looped = profile("Patient", base="http://clinic.test/p")
    with pytest.raises(SnapshotError, match="not loaded"):
        snapshot(looped)
    with pytest.raises(SnapshotError, match="in terms of itself"):
        snapshot(looped, looped)
