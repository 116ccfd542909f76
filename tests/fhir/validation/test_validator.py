"""The validator's messages, options and limits, and how it bears bad input."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Number, clone
from fhir_proposals.fhir.validation import CodeVerdict, Coding, Validator
from fhir_proposals.fhir.validation.run import MAX_ERRORS
from tests.fhir.test_snapshot import profile
from tests.fhir.validation.scenarios import SCENARIOS, codes, profiles, slicing
from tests.fhir.validation.scenarios.making import (
    ABSENT,
    BASE,
    DEFINED,
    LOINC,
    R4,
    collection,
    concept,
    observation,
    patient,
    quantity,
    urn,
)

DEFINITIONS = core().extended(DEFINED.values())
VALIDATOR = Validator(DEFINITIONS)


def errors(resource, *urls, validator=VALIDATOR):
    return [issue for issue in validator.validate(resource, urls) if issue.is_error]


def rules(issues):
    return [issue.rule for issue in issues]


def test_an_issue_has_a_path_and_a_pointer():
    (issue,) = errors(collection(patient(), observation(valueQuantity={"value": "1"})))
    assert issue.path == "Bundle.entry[1].resource.value.ofType(Quantity).value"
    assert issue.pointer == ("entry", 1, "resource", "valueQuantity", "value")


def test_a_pointer_goes_through_a_primitives_sibling():
    (issue,) = errors(patient(name=[{"given": ["a", "b"], "_given": [None, {"a": 1}]}]))
    assert issue.path == "Patient.name[0].given[1].a"
    assert issue.pointer == ("name", 0, "_given", 1, "a")


@pytest.mark.parametrize(
    ("resource", "expected"),
    [
        (patient(birthdate="2000"), '"birthDate"'),
        (patient(deceased=True), "deceasedBoolean and deceasedDateTime"),
        ({"resourceType": "patient"}, '"Patient"'),
        (patient(gender="femal"), '"female"'),
        (patient(gender="x"), "female, male, other or unknown"),
        (observation(method=concept(codes.MARITAL, "M", display="Wed")), '"Married"'),
        (patient(extension=[{"url": BASE + "patient-birthPlace", "valueCode": "a"}]), R4),
        (patient(extension=[{"url": R4 + "patient-birthplase", "valueCode": "a"}]), "birthPlace"),
    ],
)
def test_a_hint_offers_what_was_meant(resource, expected):
    (issue,) = errors(resource)
    assert expected in issue.hint


def test_a_slice_by_profile_gives_the_real_cause():
    (issue,) = errors(collection(patient(active=False)), slicing.BY_PROFILE)
    assert (
        "Bundle.entry[0].resource.active: Profile Active requires this to be true" in issue.message
    )


def test_a_missing_slice_says_what_would_fill_it():
    (issue,) = errors(slicing.reachable("work"), slicing.OPEN)
    assert 'home (use "home")' in issue.message


def test_messages_leave_out_the_patients_values():
    resource = patient(
        id="Secret_1", birthDate="Secret", name=[{"family": "Secret"}], active="Secret"
    )
    found = errors(resource, profiles.FAMILY)
    assert len(found) == 4
    assert "Secret" not in repr(found)


def test_what_a_message_quotes_is_short_and_visible():
    (issue,) = errors(patient(**{"\x1b[2J" + "a" * 1000: 1}))
    assert "\x1b" not in issue.message
    assert len(issue.message) < 250


def test_outside_code_systems_are_named_once():
    resource = observation(code=concept(LOINC, "1-8"), valueQuantity=quantity(1))
    for _ in range(2):
        (issue,) = VALIDATOR.validate(collection(resource, clone(resource)))
        assert (issue.severity, issue.rule) == ("information", "terminology-unchecked")
        assert issue.message.endswith("http://loinc.org.")


def test_a_response_says_that_its_questionnaire_was_not_consulted():
    response = {
        "resourceType": "QuestionnaireResponse",
        "status": "completed",
        "questionnaire": BASE,
    }
    assert rules(VALIDATOR.validate(response)) == ["definition-unknown"]


def test_a_missing_function_is_named():
    (issue,) = errors(patient(), profiles.BROKEN)
    assert "nonesuch" in issue.message


def test_an_unknown_profile_cannot_be_run():
    with pytest.raises(CannotRun, match=r"Did you mean .*vitalsigns"):
        VALIDATOR.validate(patient(), [R4 + "vitalsign"])


def test_example_urls_can_be_allowed():
    resource = patient(
        identifier=[{"system": "http://example.org/mrn"}],
        extension=[{"url": "http://example.org/a", "valueCode": "a"}],
    )
    assert sorted(rules(errors(resource))) == ["extension-unknown", "url-example"]
    assert rules(Validator(allow_example_urls=True).validate(resource)) == ["unchecked"]


def test_a_guides_global_profile_is_applied():
    rule = {"type": "Patient", "profile": profiles.NAMED}
    guide = {"resourceType": "ImplementationGuide", "url": BASE, "global": [rule]}
    validator = Validator(DEFINITIONS.extended([guide]))
    assert rules(errors(collection(patient()), validator=validator)) == ["required"]


def test_a_remembered_route_still_checks_an_extensions_place():
    marked = {
        "_family": {
            "extension": [{"url": BASE + "StructureDefinition/on-name", "valueString": "a"}]
        }
    }
    assert errors(patient(name=[marked])) == []
    assert rules(errors(patient(contact=[{"name": marked}]))) == ["extension-context"]


class Server:
    """Knows one LOINC code, which is in no value set."""

    def __init__(self):
        self.asked = []

    def validate_code(self, coding, value_set):
        self.asked.append((coding, value_set))
        if coding.system != LOINC:
            return CodeVerdict(None)
        valid = coding.code == "1-8" and value_set is None
        return CodeVerdict(
            valid, display="Acyclovir", display_ok=coding.display in ("", "Acyclovir")
        )


@pytest.mark.parametrize(
    ("coded", "urls", "expected"),
    [
        (concept(LOINC, "1-8"), (), []),
        (concept(LOINC, "1-9"), (), ["code-unknown"]),
        (concept(LOINC, "1-8", display="Aspirin"), (), ["code-display"]),
        (concept(LOINC, "1-8"), (codes.MIXED,), ["binding"]),
        (concept(BASE, "a"), (), ["terminology-unchecked"]),
    ],
)
def test_a_terminology_server_judges_outside_codes(coded, urls, expected):
    validator = Validator(DEFINITIONS, terminology=Server())
    assert rules(validator.validate(observation(method=coded), urls)) == expected


def test_the_server_is_asked_once_and_only_about_what_is_not_held():
    server = Server()
    resource = observation(code=concept(LOINC, "1-8"), method=concept(codes.MARITAL, "M"))
    Validator(terminology=server).validate(collection(resource, clone(resource)))
    assert server.asked == [(Coding(LOINC, "1-8"), None)]


def test_checking_stops_at_the_limit_of_errors():
    found = VALIDATOR.validate(patient(name=[{"txet": "a"} for _ in range(MAX_ERRORS + 50)]))
    assert (len(found), found[-1].rule) == (MAX_ERRORS + 1, "limit")


def test_a_value_that_holds_itself_is_refused():
    item = {"linkId": "a", "type": "group"}
    item["item"] = [item]
    assert rules(errors({"resourceType": "Questionnaire", "status": "draft", "item": [item]})) == [
        "limit"
    ]


def test_a_long_chain_of_profiled_references_is_cut_short_and_says_so():
    chain = collection(*(profiles.linked(number + 1) for number in range(400)))
    assert rules(VALIDATOR.validate(chain)) == ["unchecked"]
    assert chain["entry"][1]["fullUrl"] == urn(1)


def test_a_malformed_definition_is_named():
    broken = {**DEFINED[codes.COLOURS], "concept": ["red"]}
    validator = Validator(DEFINITIONS.extended([broken]))
    with pytest.raises(CannotRun, match=r"colours.*CodeSystem\.concept\[0\]"):
        validator.validate(codes.method(codes.COLOURS, "red"), [codes.WARM])


def test_threads_that_share_a_new_validator_get_the_same_issues():
    shared = Validator(core().extended(DEFINED.values()))
    work = [scenario for scenario in SCENARIOS[::3] for _ in range(4)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda each: shared.validate(each.resource, each.profiles), work))
    assert found == [VALIDATOR.validate(each.resource, each.profiles) for each in work]


JUNK = st.sampled_from(
    [
        None,
        [],
        {},
        "",
        [None],
        [[]],
        [{}],
        0,
        True,
        "#",
        "\ud800",
        Number("1.5"),
        float("nan"),
        ABSENT,
        {"resourceType": []},
        {1: 2},
        (1,),
        b"a",
    ]
)


def places(value):
    members = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, member in members:
        yield value, key
        yield from places(member)


@settings(max_examples=400)
@given(
    st.sampled_from(SCENARIOS),
    st.randoms(use_true_random=False),
    st.lists(JUNK, min_size=1, max_size=3),
)
def test_no_damage_raises_and_every_pointer_leads_into_the_resource(scenario, random, junk):
    resource = clone(scenario.resource)
    for value in junk:
        holder, key = random.choice(list(places(resource)))
        holder[key] = clone(value)
    for issue in VALIDATOR.validate(resource, scenario.profiles):
        value = resource
        for step in issue.pointer[:-1]:
            value = value[step]
        assert isinstance(value, dict | list)


@given(st.sampled_from(SCENARIOS), st.randoms(use_true_random=False))
def test_the_order_of_keys_does_not_change_the_verdict(scenario, random):
    def shuffled(value):
        if isinstance(value, dict):
            return {key: shuffled(value[key]) for key in random.sample(list(value), len(value))}
        return list(map(shuffled, value)) if isinstance(value, list) else value

    assert sorted(rules(errors(shuffled(scenario.resource), *scenario.profiles))) == scenario.errors


def test_an_extensible_binding_warns_until_a_profile_picks_its_own_codes():
    resource = patient(name=[{"text": "a"}], maritalStatus=concept(codes.COLOURS, "red"))
    assert rules(VALIDATOR.validate(resource, [profiles.NAMED])) == ["binding-extensible"]
    assert VALIDATOR.validate(resource, [codes.REBOUND]) == []


def test_a_url_that_hl7_does_not_define_is_only_a_warning_where_example_urls_are_allowed():
    kind = {"coding": [{"system": "http://hl7.org/fhir/v2/0203", "code": "MR"}]}
    for allowed, severity in ((True, "warning"), (False, "error")):
        validator = Validator(allow_example_urls=allowed)
        issues = validator.validate(patient(identifier=[{"type": kind}]))
        assert [issue.severity for issue in issues if issue.rule == "url-unknown"] == [severity]


def test_a_profile_that_nobody_asked_for_says_why_it_applies():
    code = {"coding": [{"system": "http://loinc.org", "code": "29463-7"}]}
    issues = errors({"resourceType": "Observation", "status": "final", "code": code})
    assert "which R4 applies by an Observation's code, requires" in issues[0].message


def test_of_two_vital_signs_the_order_of_the_codings_does_not_pick_the_profile():
    codings = [{"system": "http://loinc.org", "code": code} for code in ("9843-4", "8306-3")]
    for order in (codings, codings[::-1]):
        resource = {"resourceType": "Observation", "status": "final", "code": {"coding": order}}
        said = " ".join(issue.message for issue in Validator().validate(resource))
        assert "bodyheight" in said
        assert "headcircum" not in said


@pytest.mark.parametrize(
    ("slicing_rules", "rule"), [("closed", "slice-closed"), ("open", "required")]
)
def test_an_item_in_no_slice_is_reported_though_a_later_discriminator_fails(slicing_rules, rule):
    discriminators = [
        {"type": "value", "path": "fullUrl"},
        {"type": "profile", "path": "resource.ofType(Misspelt)"},
    ]
    sliced = profile(
        "Bundle",
        {
            "path": "Bundle.entry",
            "slicing": {"discriminator": discriminators, "rules": slicing_rules},
        },
        {"path": "Bundle.entry", "sliceName": "person", "min": 1},
        {"path": "Bundle.entry.fullUrl", "fixedUri": "urn:x:person"},
        {
            "path": "Bundle.entry.resource",
            "type": [
                {"code": "Resource", "profile": ["http://hl7.org/fhir/StructureDefinition/Patient"]}
            ],
        },
    )
    validator = Validator(core().extended([sliced]))
    assert rules(errors(collection(patient()), sliced["url"], validator=validator)) == [rule]
