import decimal
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import fhirpathpy
import pytest
from fhirpathpy.models import models

from fhir_proposals.fhir.fhirpath import (
    Environment,
    FhirPathError,
    FhirPathUnavailable,
    Hooks,
    compile_path,
    evaluate,
)
from fhir_proposals.fhir.jsonio import dumps
from tests.fhir.fhirpath.support import (
    ABSENT,
    PATIENT,
    WITH_SIBLINGS,
    random_expression,
    texts,
    values,
)

CASES = r"""
name.given                                          => Ada, Bea, Ada
name.given.distinct()                               => Ada, Bea
name[1].given | name[0].family                      => Ada, Test
name[2] | name[-1]                                  =>
Observation.status                                  =>
Person.gender | Patient.id.where(true) | Group.count() => synthetic, 0
Resource.id                                         => synthetic
multipleBirth + 1                                   => 3
extension('https://clinic.test/tag').value          => a, b
extension.value.ofType(string)                      => a
extension.value.where($this is string)              => a, b
extension.value.ofType(Quantity).value.toString()   => 70.50
extension[0].value > 155 '[lb_av]'                  => True
extension[0].value.toQuantity('g')                  => 70500 'g'
contained.ofType(DomainResource).type().name        => Organization
managingOrganization.resolve().name                 => Test Clinic
telecom.sort(rank).system                           => email, phone
telecom.select($index * 10 + rank)                  => 2, 11
name.select(given.select($index).combine($index))   => 0, 1, 0, 0, 1
telecom.rank.aggregate($total + $this, 0)           => 3
name.where(given.first() = %resource.name[0].given[0]).count() => 2
birthDate = '1980-02-29' and birthDate in ('1980-02-29' | 'x') => True
birthDate + 1 year                                  => 1981-02-28
@2031-01-31 + 1 month                               => 2031-02-28
@2031 + 23 months                                   => 2032
@2031 - 11 months                                   => 2031
@2031-03 + 59 days                                  => 2031-04
@2031-03-01 - 25 hours                              => 2031-02-28
@2031-03-01T00:00:00.000Z - 1 millisecond           => 2031-02-28T23:59:59.999Z
@T23:30 + 45 minutes                                => 00:15
@2031-01-01T00:30:00+01:00 < @2030-12-31T23:45:00Z  => True
@2031-01-01T12:00:00 < @2031-01-01T13:00:00Z        =>
@2031-01-01T12:00:00 < @2031-01-03T13:00:00Z        => True
@2031-01 = @2031-01-01                              =>
(@2031-01-01T01:00:00+01:00 | @2031-01-01T00:00:00Z).count() => 1
@2032-02.highBoundary()                             => 2032-02-29
@2031-01-01T08.highBoundary(17)                     => 2031-01-01T08:59:59.999-12:00
0.0034.highBoundary(1) | 0.0034.lowBoundary(1)      => 0.1, 0.0
1 'mg' = 1000 'ug' and 1 'g/L' = 100 'mg/dL'        => True
1 'mmol/L' = 1 'umol/mL' and 1 '10*3/uL' = 1 '10*9/L' => True
60 '/min' = 1 'Hz' and 1 '{tablet}' = 1 '1'         => True
37 'Cel' = 98.6 '[degF]' and 1 'k[iU]' = 1000 '[IU]' => True
1 '[tbs_us]' = 3 '[tsp_us]' and 1 'cm[Hg]' = 10 'mm[Hg]' => True
1 'mg' < 1 'mL'                                     =>
1 '[iU]' = 1 '1'                                    =>
1 'mcg' = 1 'ug'                                    =>
1 'g' + 500 'mg'                                    => 1500 'mg'
1 'Cel' + 1 'K'                                     =>
6 'mg' / 2 'kg/d' = 3 'mg.d/kg'                     => True
2 * 3 'mg'                                          => 6 'mg'
1 year = 12 months and 1 year ~ 1 'a'               => True
(1 'g' | 1000 'mg' | 1 | true | 1.0).count()        => 3
0.1 + 0.2                                           => 0.3
-7 div 2 | -7 mod 2                                 => -3, -1
2147483647 + 1                                      =>
2.power(31) | 0.ln() | 1.log(1) | 2.log(0)          =>
2.power(-1) | 0.power(0) | 2.5.round()              => 0.5, 1, 3
'a  B' ~ 'A b'                                      => True
'abc'.substring(1, -1) = '' and 'abc'.substring(1, {}) = 'bc' => True
'2031-02-30'.convertsToDate() or '\u0661'.convertsToInteger() => False
'/w=='.decode('base64') | 'zz'.decode('hex')        =>
{} in (1 | 2)                                       =>
1 in {}                                             => False
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines(), ids=lambda case: case[:50].strip())
def test_an_expression_gives_its_result(case):
    expression, _, expected = case.partition("=>")
    assert ", ".join(texts(expression)) == expected.strip()


@pytest.mark.parametrize(
    ("expression", "says"),
    [
        ("name.given.upper()", "`upper` needs one String, but found 3 items"),
        ("active.length()", "`length` needs one String, but found Boolean"),
        ("name.where(given)", "Expected one Boolean, but found 2 items"),
        ("name.given in 'Ada'", "`in` needs one item"),
        ("name as HumanName", "`as` needs one item"),
        ("gender < 1", "Cannot compare String with Integer"),
        ("birthDate + 1 'mo'", "1 month"),
        ("birthDate + 9000 years", "outside the years"),
        ("multipleBirthInteger", "Write `multipleBirth.ofType(integer)`"),
        ("extension.value is Quantiy", "Did you mean `Quantity`?"),
        ("%missing", "`%missing` is not defined"),
    ],
)
def test_a_wrong_use_is_an_error_that_quotes_no_data(expression, says):
    with pytest.raises(FhirPathError) as refusal:
        values(expression)
    assert says in str(refusal.value)
    assert "Bea" not in str(refusal.value)


def test_each_result_knows_its_type_and_its_place():
    (node,) = evaluate("extension.value.ofType(Quantity).code", PATIENT)
    assert (node.value, node.type) == ("kg", "code")
    assert node.pointer == ("extension", 0, "valueQuantity", "code")
    assert node.element == "Patient.extension.value.code"
    assert node.location == "Patient.extension[0].value.code"
    (computed,) = evaluate("gender.upper()", PATIENT)
    assert (computed.type, computed.pointer) == ("System.String", None)


def test_a_primitive_and_its_sibling_are_one_node():
    nodes = evaluate("name.given", WITH_SIBLINGS)
    assert [(node.value, node.extra) for node in nodes] == [
        (None, ABSENT),
        ("Bea", {"id": "second"}),
    ]
    assert values("name.children().count() | birthDate.count()", WITH_SIBLINGS) == [3, 1]
    assert values("name.family.exists() and name.family.hasValue().not()", WITH_SIBLINGS) == [True]
    (url,) = evaluate("name.given.extension.url", WITH_SIBLINGS)
    assert url.pointer == ("name", 0, "_given", 0, "extension", 0, "url")


@pytest.mark.parametrize("wanted", ["Extension", "code", "string", "date", "Resource", "Element"])
def test_the_short_cut_through_descendants_misses_nothing(wanted):
    quick = evaluate(f"descendants().ofType({wanted})", WITH_SIBLINGS)
    slow = evaluate(f"descendants().where(true).ofType({wanted})", WITH_SIBLINGS)
    assert quick
    assert sorted(node.location for node in quick) == sorted(node.location for node in slow)


def test_lenient_mode_reads_invariants_as_r4_wrote_them():
    def lenient(text):
        return compile_path(text, lenient=True)

    assert lenient("descendants().as(HumanName).use").values(PATIENT) == ["official", "nickname"]
    assert lenient("multipleBirthInteger | birthDate.as(Date)").values(PATIENT) == [2, "1980-02-29"]
    assert lenient("name.given").truth(PATIENT) is True


def test_free_text_is_never_read_as_a_ucum_unit():
    observation = {"resourceType": "Observation", "valueQuantity": {"value": 1, "unit": "mg"}}
    assert values("value = 1 'mg'", observation) == [True]
    assert values("value = 1000 'ug'", observation) == []


def test_variables_take_resources_nodes_values_and_lists():
    (name,) = evaluate("name[0]", PATIENT)
    given = {"other": PATIENT, "name": name, "limit": 1.5, "codes": ["a", "b"], "none": None}
    expression = "%other.id | %name.family | %limit + 1 | %codes.last() | %none"
    assert values(expression, None, **given) == ["synthetic", "Test", decimal.Decimal("2.5"), "b"]


def test_an_environment_never_answers_for_another_focus():
    shared, without_resource = Environment(PATIENT), Environment()
    path = compile_path("%context.given.count() | descendants().count() + 10")
    assert [path.values(name, shared) for name in evaluate("name", PATIENT)] == [[2, 14], [1, 12]]
    path = compile_path("%resource.id.upper()")
    others = [{"resourceType": "Patient", "id": name} for name in "ab"]
    assert [path.values(other, without_resource) for other in others] == [["A"], ["B"]]


def test_by_default_the_resources_are_those_around_the_focus():
    bundle = {"resourceType": "Bundle", "id": "outer", "entry": [{"resource": PATIENT}]}
    (name,) = evaluate("entry.resource.contained.name", bundle)
    assert values("%resource.id | %rootResource.id", name) == ["org", "synthetic"]


def test_references_resolve_in_a_bundle_and_then_through_the_hook():
    def entry(url, kind, **members):
        return {"fullUrl": url, "resource": {"resourceType": kind, "id": "1", **members}}

    references = ["Patient/1", "urn:uuid:b", "Patient/1/_history/9", "Device/7"]
    bundle = {
        "resourceType": "Bundle",
        "entry": [
            entry(
                "https://a.test/List/1", "Provenance", target=[{"reference": r} for r in references]
            ),
            entry("https://b.test/Patient/1", "Patient", gender="other"),
            entry("https://a.test/Patient/1", "Patient", gender="female"),
            entry("urn:uuid:b", "Group"),
        ],
    }
    path = compile_path("entry[0].resource.target.resolve().select(gender | type().name)")
    assert path.values(bundle) == ["female", "Patient", "Group"]
    hooks = Hooks(resolve=lambda reference, node: {"resourceType": reference.split("/")[0]})
    assert path.values(bundle, Environment(hooks=hooks))[3:] == ["Patient", "Device"]


@pytest.mark.parametrize("call", ["memberOf('urn:a')", "conformsTo('urn:a')", "htmlChecks()"])
def test_a_function_without_its_hook_is_unavailable_and_never_false(call):
    with pytest.raises(FhirPathUnavailable, match=call.partition("(")[0]):
        values(f"gender.{call}")


def test_hooks_and_the_clock_come_from_the_environment(capsys):
    traced = []
    hooks = Hooks(
        member_of=lambda node, url: (node.value, url) == ("female", "urn:a"),
        trace=lambda name, nodes: traced.append((name, [node.value for node in nodes])),
    )
    env = Environment(hooks=hooks, now=datetime.fromisoformat("2031-05-06T07:08:09+02:00"))
    path = compile_path("gender.trace('g', upper()).memberOf('urn:a') | today() | timeOfDay()")
    assert list(map(str, path.values(PATIENT, env))) == ["True", "2031-05-06", "07:08:09.000"]
    assert traced == [("g", ["FEMALE"])]
    assert values("gender.trace('g')") == ["female"]
    assert capsys.readouterr() == ("", "")


def test_the_callers_decimal_context_changes_no_result():
    expression = "1.23456 * 2 | @T10:00:12.345 + 123456 'ms' | @T10:00:12.3.highBoundary()"
    with decimal.localcontext(prec=2):
        assert texts(expression) == ["2.46912", "10:02:15.801", "10:00:12.399"]


def test_threads_can_share_a_path():
    path = compile_path("name.where(given contains %resource.id).count() = 1")
    patients = [{**PATIENT, "id": name} for name in ("Ada", "Bea")] * 300
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(path.truth, patients)) == [False, True] * 300


def test_random_expressions_give_what_fhirpathpy_gives():
    collections = [
        "name.given",
        "name.family",
        "telecom.value",
        "name.use",
        "gender",
        "address.city",
    ]
    # In an argument that follows a loop, fhirpathpy loses track of `$this`.
    collections = [f"%resource.{path}" for path in collections]
    subsets = ["{}.first()", "{}.last()", "{}.tail()", "{}.skip(1)", "{}.take(2)", "{}[1]"]
    subsets += ["{}.where(length() > 3)", "{}.select(upper())", "{}.where($this != 'Ada')"]
    subsets += ["{}.select(substring(1, 2) & '-')", "{}.where(matches('^[A-Z]'))"]
    joins = ["{}.combine({})", "iif({}.exists(), {}, %resource.name.given)", "{}.exclude({})"]
    questions = ["{}", "{}.count()", "{}.isDistinct()", "{}.all(contains('a'))", "'Ada' in {}"]
    seeded = random.Random(3)
    plain = {key: PATIENT[key] for key in ("resourceType", "name", "telecom", "gender")}
    for _ in range(120):
        inner = random_expression(seeded, 3, collections, subsets, joins)
        text = seeded.choice(questions).format(inner)
        theirs = fhirpathpy.evaluate(plain, text, {"resource": plain}, models["r4"])
        assert dumps(values(text)) == dumps(theirs), text
