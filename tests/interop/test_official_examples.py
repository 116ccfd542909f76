"""HL7's official R4 examples, judged as plain R4 by us and by HL7's validator."""

import json

from fhir_proposals.fhir.ucum import UCUM

# The rest of the package is R4's own definitions.
DEFINITIONS = (
    "CodeSystem", "ConceptMap", "OperationDefinition", "SearchParameter", "StructureDefinition",
    "ValueSet",
)  # fmt: skip
LARGEST = 1_000_000


def files(folder):
    return sorted(folder.glob("[A-Z]*-*.json"))


def test_every_official_example_gets_a_verdict(run, official_examples):
    paths = files(official_examples)
    result = run("validate", "--profile", "core", "--format", "junit", *paths)
    assert len(paths) > 5000
    assert result.exit_code == 1
    assert all(path.name in result.stdout for path in paths[::50])


def test_we_agree_with_hl7_on_the_official_instances_whose_units_are_sound(
    run, hl7, official_examples
):
    paths = [
        path
        for path in files(official_examples)
        if not path.name.startswith(DEFINITIONS) and path.stat().st_size < LARGEST
    ]
    disagreements, bad_units, rejected = {}, [], 0
    for path in paths:
        theirs = hl7.validate(path, example_urls=True)
        ours = run("validate", "--profile", "core", "--format", "json", path)
        rejected += not theirs.valid
        if theirs.valid == (ours.exit_code == 0):
            continue
        issues = json.loads(ours.stdout)["issue"]
        errors = [issue["details"] for issue in issues if issue["severity"] == "error"]
        if {error["coding"][0]["code"] for error in errors} == {"unit"}:
            # It did not pass these units. It says that it had no server to ask.
            assert any(UCUM in message.text for message in theirs.messages), path.name
            bad_units.append(path.name)
        else:
            disagreements[path.name] = {message.id for message in theirs.errors} or errors
    agreed = len(paths) - len(disagreements) - len(bad_units)
    print(f"{agreed} of {len(paths)} agree; HL7's rejects {rejected}. Not UCUM: {bad_units}.")
    print(*disagreements.items(), sep="\n")
    assert len(paths) > 700
    assert len(bad_units) == 19
    assert len(disagreements) <= len(paths) // 100
