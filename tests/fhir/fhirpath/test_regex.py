import random
import re

import pytest

from fhir_proposals.fhir.fhirpath import Environment, FhirPathError
from fhir_proposals.fhir.fhirpath.regex import FLAGS, Regex
from fhir_proposals.fhir.fhirpath.regex.matcher import Matcher
from tests.fhir.fhirpath.support import random_expression, values


def test_our_matcher_finds_what_re_finds():
    leaves = ["a", "b", "[ab]", ".", "[^a]", r"\w", "A", "(?:a|b)", r"\ba", "^a", "b$"]
    unary = ["(?:{})+", "(?:{})+?", "({})", "(?:{}){{2,3}}", "(?i:{})", "(?>{})", "(?:{})++"]
    unary += ["(?<=a){}", "(?<!b){}"]
    binary = ["{}{}", "(?:{}|{})", "(?:{})*{}", "(?:{})??{}", "(?={}){}", "(?!{}){}"]
    seeded = random.Random(4)
    for _ in range(400):
        pattern = random_expression(seeded, 3, leaves, unary, binary)
        matcher, native = Matcher(Regex(pattern).tree), re.compile(pattern, FLAGS)
        for _ in range(5):
            text = "".join(seeded.choices("aab \nA", k=seeded.randint(0, 8)))
            found = [spans[0] for spans in matcher.find(text, Environment(), whole=False)]
            assert found == [match.span() for match in native.finditer(text)], (pattern, text)
            whole = list(matcher.find(text, Environment(), whole=True))
            assert bool(whole) == bool(native.fullmatch(text)), (pattern, text)


@pytest.mark.parametrize(
    ("text", "pattern", "matches"),
    [
        ("Zoë", r"^\p{Lu}\p{L}+$", True),
        ("Zoë", r"^[\P{L}Zo]+$", False),
        ("Zoë", r"^\w+$", False),
        ("abab", r"^(?<pair>ab)\k<pair>$", True),
        ("a\n", r"a\z", False),
        ("a\n", r"a\Z", True),
        ("a\nb", "a.b", True),
        ("[|", "^[[||]+$", True),
        ("a" * 5000 + "!", "^(a+)+$", False),
        ("a" * 5000, "^(a|aa)*$", True),
        ("a" * 5000, ".*.*.*.*b", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_pattern_means_what_it_means_in_java(text, pattern, matches):
    assert values("%text.matches(%pattern)", None, text=text, pattern=pattern) == [matches]


@pytest.mark.parametrize("day", [r"\d+", r"(?:\d+)+"], ids=["native", "ours"])
def test_a_substitution_names_groups(day):
    given = {"pattern": rf"(\d+)/(?<day>{day})(x)?", "to": r"${day}-$1$3\$"}
    assert values("'on 5/31, 6/1'.replaceMatches(%pattern, %to)", None, **given) == [
        "on 31-5$, 1-6$"
    ]


@pytest.mark.parametrize("pattern", ["(", "[a&&b]", r"\p{Nothing}", "a{99999999999}", "(?u)a(?a)"])
def test_a_pattern_that_cannot_be_run_is_an_error(pattern):
    with pytest.raises(FhirPathError, match="regular expression"):
        values("'a'.matches(%pattern)", None, pattern=pattern)
