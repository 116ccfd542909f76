"""What HL7's publishing checks ask of the generated resources."""

import re

from fhir_proposals.guide.tables import tables
from fhir_proposals.proposal.validation import validate


def of_type(guide, resource_type):
    return [r for r in guide.resources if r["resourceType"] == resource_type]


def test_every_resource_describes_itself(full):
    for resource in full.resources:
        assert resource["url"] == f"{full.canonical}/{resource['resourceType']}/{resource['id']}"
        assert re.fullmatch(r"[A-Z][A-Za-z0-9]+", resource["name"])
        assert {"version", "title", "status", "experimental", "publisher"} <= set(resource)
        assert resource["description"]
    names = [resource["name"] for resource in full.resources]
    assert len(set(names)) == len(names)


def test_every_resource_is_valid_r4(full):
    for resource in full.resources:
        assert [i for i in validate(resource, ["core"]).issues if i.is_error] == []


def test_snapshot_elements_are_complete(full):
    for structure in of_type(full, "StructureDefinition"):
        for element in structure["snapshot"]["element"]:
            assert {"id", "definition", "min", "max", "base"} <= set(element), element["id"]


def test_each_rule_with_an_expression_is_one_invariant(full):
    invariants = [
        (constraint["key"], element["id"], constraint["human"], constraint["expression"])
        for structure in of_type(full, "StructureDefinition")
        for element in structure["differential"]["element"]
        for constraint in element.get("constraint", ())
    ]
    rules = [r for r in full.rules.values() if r.expression]
    assert sorted(invariants) == sorted((r.id, r.context, r.sentence, r.expression) for r in rules)


def test_a_sliced_element_needs_as_many_items_as_its_slices(full):
    profile = full.definitions.structure(full.url("ChangeProposalProvenance"))
    minimums = {element["id"]: element["min"] for element in profile["snapshot"]["element"]}
    assert (minimums["Provenance.agent"], minimums["Provenance.extension"]) == (2, 1)


def test_each_capability_statement_lists_its_actors_requirements(full):
    for statement in of_type(full, "CapabilityStatement"):
        listed = re.findall(r"(?m)^- \*\*(.+?)\*\*", statement["rest"][0]["documentation"])
        own = [r.id for r in full.requirements.values() if statement["id"] in r.actors]
        assert listed == own != []


def test_the_implementation_guide_lists_every_artifact_and_valid_example(full):
    *artifacts, guide = full.resources
    listed = [item["reference"]["reference"] for item in guide["definition"]["resource"]]
    assert listed == [
        *(f"{r['resourceType']}/{r['id']}" for r in artifacts),
        *(example.reference for example in full.examples if not example.breaks),
    ]
    assert len(set(listed)) == len(listed)


def test_the_tables_of_the_two_plan_operations_together_give_every_output(full):
    made = tables(full)
    rows = made["out-proposal-plan"] + made["more-review-plan"]
    [definition] = [r for r in of_type(full, "OperationDefinition") if r["id"] == "review-plan"]
    listed = re.findall(r"(?m)^\| `([a-z-]+)` ", rows)
    assert listed == [parameter["name"] for parameter in definition["parameter"]]
