"""HL7's validator gives our verdict on the validator's scenarios, but where one says why not."""

from fhir_proposals.fhir.jsonio import dumps
from tests.fhir.validation.scenarios import SCENARIOS
from tests.fhir.validation.scenarios.making import DEFINED


def test_hl7s_validator_differs_only_where_a_scenario_says_so(hl7, tmp_path):
    for number, resource in enumerate(DEFINED.values()):
        (tmp_path / f"{number}.json").write_text(dumps(resource), encoding="utf-8")
    surprises = {}
    for scenario in SCENARIOS:
        judgement = hl7.validate(scenario.resource, scenario.profiles, [tmp_path])
        differs = judgement.valid == bool(scenario.errors)
        if differs != bool(scenario.unlike_hl7):
            surprises[scenario.sentence] = [message.text for message in judgement.errors]
    assert not surprises, "\n".join(f"{name}: {errors}" for name, errors in surprises.items())
