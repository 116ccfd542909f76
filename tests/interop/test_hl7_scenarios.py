"""HL7's validator gives our verdict on the validator's scenarios, but where one says why not."""

import io
import tarfile

from fhir_proposals.fhir.jsonio import dumps
from tests.fhir.validation.scenarios import SCENARIOS
from tests.fhir.validation.scenarios.making import BASE, DEFINED


def write_package(path):
    manifest = {
        "name": "scenarios.test",
        "version": "1.0.0",
        "canonical": BASE,
        "fhirVersions": ["4.0.1"],
    }
    files = {f"{r['resourceType']}-{r['id']}": r for r in DEFINED.values()} | {"package": manifest}
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            data = dumps(content).encode()
            member = tarfile.TarInfo(f"package/{name}.json")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


def test_hl7s_validator_differs_only_where_a_scenario_says_so(hl7, tmp_path):
    write_package(tmp_path / "package.tgz")
    # From a package, the validator does not load these.
    for resource in DEFINED.values():
        if resource["resourceType"] in ("Library", "Measure"):
            (tmp_path / "measures").mkdir(exist_ok=True)
            (tmp_path / "measures" / f"{resource['id']}.json").write_text(dumps(resource))
    surprises = {}
    for scenario in SCENARIOS:
        is_plain = not scenario.profiles and BASE not in dumps(scenario.resource)
        packages = [] if is_plain else [tmp_path / "package.tgz", tmp_path / "measures"]
        judgement = hl7.validate(scenario.resource, scenario.profiles, packages)
        differs = judgement.valid == bool(scenario.errors)
        if differs != bool(scenario.unlike_hl7):
            surprises[scenario.sentence] = [message.text for message in judgement.errors]
    assert not surprises, "\n".join(f"{name}: {errors}" for name, errors in surprises.items())
