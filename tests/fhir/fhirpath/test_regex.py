import random
import re
import sys

import pytest

from fhir_proposals.fhir.fhirpath import FhirPathError, FhirPathLimitError
from fhir_proposals.fhir.patterns import Pattern, PatternLimitError
from tests.fhir.fhirpath.support import random_expression, values


def test_a_pattern_finds_what_re_finds_whichever_engine_runs_it():
    leaves = ["a", "b", "[ab]", ".", "[^a]", r"\w", "A", "(?:a|b)", r"\ba", "^a", "b$", r"[\w]*"]
    unary = ["(?:{})+", "(?:{})+?", "({})", "(?:{}){{2,3}}", "(?i:{})", "(?>{})", "(?:{})++"]
    unary += ["(?<=a){}", "(?<!b){}"]
    binary = ["{}{}", "(?:{}|{})", "(?:{})*{}", "(?:{})??{}", "(?={}){}", "(?!{}){}"]
    seeded = random.Random(4)
    for _ in range(200):
        pattern = random_expression(seeded, 3, leaves, unary, binary)
        ours, native = Pattern(pattern), re.compile(pattern, re.DOTALL | re.ASCII)
        for _ in range(5):
            text = "".join(seeded.choices("aab \nA", k=seeded.randint(0, 8)))
            assert ours.replace(text, "<$0>", bool) == native.sub(r"<\g<0>>", text), (pattern, text)
            assert ours.matches(text, whole=True) == bool(native.fullmatch(text)), (pattern, text)


def test_a_pattern_that_would_not_end_is_stopped(monkeypatch):
    monkeypatch.setattr("fhir_proposals.fhir.patterns.MAX_MATCH_SECONDS", 0.02)
    with pytest.raises(FhirPathLimitError, match="more than the limit"):
        values("%text.matches('^(a|aa)*$')", None, text="a" * 80 + "!")


@pytest.mark.parametrize(
    "pattern", ["(a+)+b", "(a|aa){50}b", r"(a*)\1b", "a?" * 40 + "b", "(a|a)" * 40, "(?x)(a+) +b"]
)
def test_no_text_goes_untimed_to_a_pattern_that_can_explode(pattern):
    assert Pattern(pattern).short == 0


def test_the_more_a_pattern_can_backtrack_the_shorter_is_the_text_that_goes_untimed():
    assert Pattern(".*.*.*.*b").short < 20 < 1000 < Pattern("^[A-Z][a-z]+/[a-z0-9]{1,64}$").short


def test_counted_repeats_are_limited_together():
    assert Pattern("(a{100}){100}").matches("a" * 10_000, whole=True)
    with pytest.raises(PatternLimitError):
        Pattern("((a{100}){100}){100}")


def test_without_the_regex_package_a_pattern_runs_on_re(monkeypatch):
    monkeypatch.setitem(sys.modules, "regex", None)
    assert Pattern("^(?<pair>ab)+$").matches("abab", whole=True)


@pytest.mark.parametrize(
    ("text", "pattern", "matches"),
    [
        ("Zoë", r"^\p{Lu}\p{L}+$", True),
        ("Zoë", r"^[\P{L}Zo]+$", False),
        ("Zoë", r"^\w+$", False),
        ("٣", r"[\d\p{L}]", False),
        ("abab", r"^(?<pair>ab)\k<pair>$", True),
        ("a\n", r"a\z", False),
        ("a\n", r"a\Z", True),
        ("a\nb", "a.b", True),
        ("[|", "^[[||]+$", True),
        ("a" * 500 + "!", "^(a+)+$", False),
        ("a" * 5000, "^(a|aa)*$", True),
        ("a" * 5000, ".*.*.*.*b", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_pattern_means_what_it_means_in_java(text, pattern, matches):
    assert values("%text.matches(%pattern)", None, text=text, pattern=pattern) == [matches]


@pytest.mark.parametrize("day", [r"\d+", r"(?:\d+)+"], ids=["untimed", "timed"])
def test_a_substitution_names_groups(day):
    given = {"pattern": rf"(\d+)/(?<day>{day})(x)?", "to": r"${day}-$1$3\$"}
    assert values("'on 5/31, 6/1'.replaceMatches(%pattern, %to)", None, **given) == [
        "on 31-5$, 1-6$"
    ]


@pytest.mark.parametrize("pattern", ["(", "[a&&b]", r"\p{Nothing}", "a{99999999999}", "[a"])
def test_a_pattern_that_cannot_be_run_is_an_error(pattern):
    with pytest.raises(FhirPathError, match="regular expression"):
        values("'a'.matches(%pattern)", None, pattern=pattern)
