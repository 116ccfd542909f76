"""No expression and no data gives a crash or a hang."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest

from fhir_proposals.fhir.fhirpath import (
    Environment,
    FhirPathError,
    FhirPathLimitError,
    compile_path,
    environment,
)
from fhir_proposals.fhir.fhirpath.signatures import SIGNATURES, TYPE
from tests.fhir.fhirpath.support import MALFORMED, PATIENT, WITH_SIBLINGS, random_expression, values

TEN = "(0|1|2|3|4|5|6|7|8|9)"
MANY = "descendants().select(%resource.descendants())"
EXPLOSIONS = {
    "length": "1 | " * 3000 + "1",
    "brackets": "(" * 200 + "1" + ")" * 200,
    "signs": "-" * 200 + "1",
    "chain": "name" + ".first()" * 200,
    "endless repeat": "1.repeat($this + 1)",
    "growing repeat": "'a'.repeat($this & $this)",
    "nested select": TEN + f".select({TEN}" * 12 + ")" * 12,
    "nested where": TEN + f".where($this.combine({TEN})" * 12 + ".count() > 0)" * 12,
    "doubling select": "name" + ".select($this.combine($this))" * 45,
    "doubling string": "'ab'" + ".select($this + $this)" * 45,
    "doubling total": "descendants().aggregate($total.combine($total), 1)",
    "replace": "'aaaaaaaaaa'" + ".select(replace('a', $this))" * 6,
    "replaceMatches": "'aaaaaaaaaa'" + ".select(replaceMatches('a', $this))" * 6,
    "encode": "'a'" + ".encode('hex')" * 60,
    "join": "'aaaaaaaaaa'" + ".select(toChars().join($this))" * 6,
    "descendants": "$this" + ".select(descendants().select(%resource))" * 8,
    "equivalence": f"{MANY}.select($index) ~ {MANY}.select($index).sort(-$this)",
    "logarithms": f"{MANY}.select({TEN} | $index).select(($this + 2).ln().exp())",
    "back-reference": "'" + "a" * 200 + r"!'.matches('^(a*)*(a*)*(a*)*\\1\\2\\3$')",
    "counted repeats": "'a'.matches('^((a?){200}){200}$')",
}


@pytest.mark.parametrize("name", EXPLOSIONS)
def test_an_expression_past_a_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(environment, "BASE_STEPS", 20_000)
    with pytest.raises(FhirPathLimitError):
        values(EXPLOSIONS[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPLOSIONS)
def test_so_it_is_with_the_real_limit_and_once_translated(name):
    def run():
        path = compile_path(f"({EXPLOSIONS[name]}).exists()")
        path._hot.after = 0
        path.truth(PATIENT)

    with pytest.raises(FhirPathLimitError):
        run()


def test_a_long_list_of_alternatives_is_not_deep():
    assert values(" or ".join(f"id = '{n}'" for n in range(600))) == [False]


def bundle(size):
    def entry(number):
        target = {"reference": f"urn:uuid:{number // 2}"}
        resource = {"resourceType": "Observation", "status": "final", "subject": target}
        return {"fullUrl": f"urn:uuid:{number}", "resource": resource}

    return {"resourceType": "Bundle", "entry": list(map(entry, range(size)))}


@pytest.mark.parametrize(
    "text",
    [
        "entry.resource.descendants().ofType(Reference).reference"
        ".all($this in %resource.entry.where(fullUrl.exists()).fullUrl)",
        "entry.all(%context.entry.fullUrl contains fullUrl)",
        "entry.isDistinct() and (entry | entry).count() = entry.count()",
        "entry.resource.subject.resolve().count() = entry.count()",
        "entry.all(resource.subject.subsetOf(%resource.entry.resource.subject))",
    ],
)
def test_the_work_on_a_bundle_grows_linearly(text):
    spent = []
    for resource in (bundle(100), bundle(1000)):
        env = Environment(resource)
        assert compile_path(text).values(resource, env) == [True]
        spent.append(env.spent)
    assert spent[1] < 11 * spent[0]


def test_large_data_earns_more_work(monkeypatch):
    monkeypatch.setattr(environment, "BASE_STEPS", 100)
    assert values("descendants().where($this is string).count()", bundle(500)) == [1000]
    capped = Environment(bundle(500))
    capped.most_steps = 1000
    with pytest.raises(FhirPathLimitError, match="1,000 steps"):
        compile_path("descendants()").values(capped.resource, capped)


LEAVES = [
    *[
        "name",
        "name.given",
        "birthDate",
        "extension.value",
        "contained",
        "telecom.rank",
        "active",
        "$this",
        "$index",
    ],
    *[
        "$total",
        "%resource",
        "managingOrganization",
        "gender",
        "{}",
        "true",
        "0",
        "1",
        "(-1)",
        "2147483647",
        "0.0",
        "1.50",
    ],
    *[
        "''",
        "'a'",
        "'1'",
        "'('",
        "'hex'",
        "'json'",
        "'#org'",
        "'mg'",
        "'$1'",
        "@0001-01-01T00:00:00+14:00",
        "@9999-12-31",
    ],
    *("@2031", "@T23:59:60.5", "@2031-06-30T23:59:60Z", "1 'mg'", "0 'm/0'", "1 year", "5 'Cel'"),
    *("99999999999999999999999999999999999999.9", "1 '10*99'", "3 ''", "(-1.5 days)", "%huge"),
]
OPERATORS = "+ - * / div mod & | = ~ < >= in contains and xor implies"


def calls(count):
    """Every function, with this many arguments."""
    for name, signature in SIGNATURES.items():
        if name != "[]" and signature.required <= count <= len(signature.parameters):
            argument = "Quantity" if TYPE in signature.parameters else "{1}"
            yield f"{{0}}.{name}({', '.join([argument] * count)})"


def fuzz(count, seed):
    """How many expressions gave a result. Any exception but ours fails the test."""
    unary = list(calls(0))
    binary = [*calls(1), *calls(2), "{}[{}]", *(f"({{}} {o} {{}})" for o in OPERATORS.split() * 3)]
    seeded, results = random.Random(seed), 0
    for _ in range(count):
        text = random_expression(seeded, seeded.randint(1, 3), LEAVES, unary, binary)
        if seeded.random() < 0.2:
            cut = seeded.randrange(len(text))
            text = (
                text[:cut] + seeded.choice("'`\\(@.%$/{\x00é") + text[cut + seeded.randint(0, 2) :]
            )
        with suppress(FhirPathError):
            compile_path(text).check("Patient", {"huge": None})
        with suppress(FhirPathError):
            resource = seeded.choice([PATIENT, PATIENT, WITH_SIBLINGS, *MALFORMED])
            env = Environment(variables={"huge": Decimal("9e999")})
            for node in compile_path(text).evaluate(resource, env):
                assert f"{node.location}{node.value}"
            results += 1
    return results


def test_random_expressions_on_malformed_data_raise_only_our_errors(monkeypatch):
    monkeypatch.setattr(environment, "BASE_STEPS", 5000)
    assert fuzz(2500, seed=1) > 800


@pytest.mark.slow
def test_so_do_many_more(monkeypatch):
    monkeypatch.setattr(environment, "BASE_STEPS", 5000)
    assert fuzz(15_000, seed=2) > 5000
