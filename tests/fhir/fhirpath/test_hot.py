"""A condition means the same once it has run often enough to be translated."""

import random

import pytest

from fhir_proposals.fhir.fhirpath import Environment, FhirPathError, Screen, compile_path
from fhir_proposals.fhir.fhirpath.errors import Unusual
from fhir_proposals.fhir.fhirpath.hot import translate
from fhir_proposals.fhir.fhirpath.traversal import resource_item
from tests.fhir.fhirpath.support import MALFORMED, PATIENT, WITH_SIBLINGS, random_expression

# fmt: off
LEAVES = [
    "name", "telecom", "given", "use", "family", "value", "rank", "system", "active", "gender",
    "birthDate", "extension", "url", "multipleBirth", "contained", "$this", "Patient",
    "Observation", "%resource", "%context", "%rootResource", "id", "name.given", "name.family",
    "telecom.rank", "extension.value", "contained.name", "%resource.gender", "'Ada'", "'a'",
    "'official'", "'female'", "''", "1", "2", "true", "false", "{}", "1.0", "@1980-02-29",
    "('a'|'Ada')",
]
CALLS = [
    "exists()", "empty()", "not()", "count()", "isDistinct()", "hasValue()", "length()",
    "toString()", "given", "value", "extension", "id", "use", "type().name", "descendants()",
    "first()", "is(string)", "ofType(string)", "ofType(code)", "ofType(Quantity)",
    "ofType(Organization)", "is(Resource)", "descendants().ofType(HumanName)", "ofType(date)",
    "ofType(Element)", "ofType(String)", "repeat(extension)",
    "extension.select(repeat(extension))", "value.ofType(string)", "multipleBirth.ofType(integer)",
    "deceased.ofType(dateTime)", "startsWith('A')", "endsWith('a')", "contains('d')",
    "matches('^[a-z]+$')",
]
# fmt: on
OPERATORS = ["and", "or", "xor", "implies", "=", "=", "!=", "in", "contains", "&", "+", "<", ">="]
UNARY = [f"{{}}.{call}" for call in CALLS]
BINARY = [
    *(f"({{}} {name} {{}})" for name in OPERATORS),
    *(f"{{}}.{name}({{}})" for name in ("where", "select", "all", "exists")),
    *(f"{path}.{name}({{}} = {{}})" for path in ("name", "telecom") for name in ("all", "where")),
    "iif({}, {})",
    "iif(active, {}, {})",
    "('a' + {} + {})",
]


def compare_tiers(count, seed):
    """How many runs the translated function answered by itself."""
    seeded, answered = random.Random(seed), 0
    for _ in range(count):
        path = compile_path(random_expression(seeded, 3, LEAVES, UNARY, BINARY), lenient=True)
        hot = translate(path.tree, path.model, "Patient")
        assert hot, path.text
        for resource in (PATIENT, WITH_SIBLINGS, *MALFORMED):
            env = Environment(resource)
            env.context = resource_item(resource)
            try:
                answer = hot(env.context, env)
            except (Unusual, FhirPathError):
                continue
            assert answer is path.truth(resource), (path.text, resource)
            answered += 1
    return answered


def test_a_translated_condition_gives_the_answer_of_the_closures_or_none():
    assert compare_tiers(500, seed=1) > 1500


@pytest.mark.slow
def test_so_do_many_more():
    assert compare_tiers(4000, seed=2) > 12_000


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("parameter.all(repeat(part).count() = 3)", True),
        ("parameter.all(repeat(part).name.isDistinct())", False),
        ("parameter.repeat(part).count() = 3", True),
        ("parameter.all(repeat(part).value.ofType(code) = 'x')", True),
        ("parameter.all(repeat(part).value.ofType(string) = 'y')", True),
        ("parameter.all(repeat(part).value.ofType(Quantity).empty())", True),
        ("parameter.all(repeat(part).value.extension.empty())", True),
    ],
)
def test_a_translated_repeat_counts_equal_items_once(text, answer):
    code, string = {"name": "a", "valueCode": "x"}, {"name": "a", "valueString": "y"}
    parts = [code, dict(code), {"name": "b", "part": [dict(code), string]}]
    resource = {"resourceType": "Parameters", "parameter": [{"name": "p", "part": parts}]}
    path, env = compile_path(text), Environment(resource)
    env.context = resource_item(resource)
    assert translate(path.tree, path.model, "Parameters")(env.context, env) is answer
    assert path.truth(resource) is answer


def test_a_hot_condition_still_handles_unusual_data_and_still_fails_where_it_should():
    path = compile_path("name.all(given.exists()) and birthDate.extension.empty() and gender = 'x'")
    assert {path.truth({**PATIENT, "gender": "x"}) for _ in range(200)} == {True}
    assert path._hot["Patient"]
    assert path.truth({**WITH_SIBLINGS, "gender": "x"}) is False
    with pytest.raises(FhirPathError, match="not a valid code"):
        path.truth({**PATIENT, "gender": 5})


def test_a_screen_passes_only_what_is_true_and_doubts_the_rest():
    texts = ["active", "deceased", "gender = 'x'", "name.given > 'a'", "name.resolve().empty()"]
    texts += ["birthDate.extension.empty()", "false implies name is Nothing", "id.matches('(')"]
    screen = Screen([compile_path(text) for text in texts])
    answers = [screen.doubtful(resource_item(PATIENT), Environment(PATIENT)) for _ in range(99)]
    assert list(answers[0]) == list(range(8))
    assert answers[-1] == [1, 2, 3, 4, 6, 7]
    assert 5 in screen.doubtful(resource_item(WITH_SIBLINGS), Environment(WITH_SIBLINGS))


def test_a_screen_takes_nothing_on_trust_outside_its_focus():
    path = compile_path("%resource.contact.name.ofType(HumanName).all(given.all(length() = 1))")
    resource = {"resourceType": "Patient", "contact": [{"name": {"given": "Ada"}}]}
    screen, focus = Screen([path]), ({"family": "Synthetic"}, "HumanName", None, None, None, None)
    assert {tuple(screen.doubtful(focus, Environment(resource))) for _ in range(99)} == {(0,)}


def test_text_in_an_expression_never_becomes_code():
    trap = "\\'); raise SystemExit #\\n"
    path = compile_path(f"gender = '{trap}' or `{trap}`.exists() or name.exists(use = '{{0}}')")
    assert {path.truth(PATIENT) for _ in range(200)} == {False}
    assert path._hot["Patient"]
