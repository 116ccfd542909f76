"""Measures against their libraries, and reports against their Measures."""

from base64 import b64encode
from decimal import Decimal

from tests.fhir.validation.scenarios.making import BASE, case, concept, define, quantity, to

THO = "http://terminology.hl7.org/CodeSystem/"
ELM = b'<library xmlns="urn:hl7-org:elm:r1"><statements><def name="Adults"/></statements></library>'
FIRST, SECOND = ({"code": concept(BASE + "groups", code)} for code in ("first", "second"))
AGE = concept(BASE + "strata", "age")
HALF = {"value": Decimal("0.5")}


def library(name, content):
    attachment = {"contentType": "application/elm+xml", "data": b64encode(content).decode()}
    kind = concept(THO + "library-type", "logic-library")
    return define("Library", name, type=kind, content=[attachment])


def cql(expression):
    return {"criteria": {"language": "text/cql", "expression": expression}}


def population(code="numerator", **more):
    return {"code": concept(THO + "measure-population", code), **more}


def defined(name, scoring, *groups):
    scored = {"scoring": concept(THO + "measure-scoring", scoring)} if scoring else {}
    counted = {"population": [population(**cql("Adults"))]}
    groups = [{**counted, **group} for group in groups or [{}]]
    return define("Measure", name, library=[LOGIC], group=groups, **scored)


def measure(expression, *libraries, part="population"):
    named = {"library": libraries} if libraries else {}
    return {
        "resourceType": "Measure",
        "status": "draft",
        **named,
        "group": [{part: [cql(expression)]}],
    }


def report(url, *groups, kind="summary", **more):
    groups = [{"population": [population(count=1)], **group} for group in groups]
    header = {"status": "complete", "type": kind, "measure": url, "period": {"start": "2030"}}
    return {
        "resourceType": "MeasureReport",
        **header,
        **more,
        **({"group": groups} if groups else {}),
    }


def subject_list(count, kind="subject-list"):
    entries = [{"item": to("Patient/1")}]
    subjects = {"resourceType": "List", "id": "s", "status": "current", "mode": "snapshot"}
    listed = {"population": [population(count=count, subjectResults=to("#s"))]}
    return report(UNSCORED, listed, kind=kind, contained=[{**subjects, "entry": entries}])


LOGIC, OTHER, BROKEN = library("logic", ELM), library("other", ELM), library("broken", b"<library")
UNSCORED = defined("unscored", None)
GROUPED = defined("grouped", None, FIRST, SECOND)
STRATIFIED = defined("stratified", None, {"stratifier": [{"code": AGE, **cql("Adults")}]})
COHORT = defined("cohort", "cohort")
PROPORTION, RATIO = defined("proportion", "proportion"), defined("ratio", "ratio")

SCENARIOS = [
    case("criteria may name an expression", measure("Adults", LOGIC)),
    case("criteria may name its library", measure("Other.Adults", LOGIC, OTHER)),
    case("criteria name an expression", measure("Children", LOGIC), "measure-criteria"),
    case(
        "a stratifier names an expression",
        measure("Age", LOGIC, part="stratifier"),
        "measure-criteria",
    ),
    case("criteria say which library", measure("Adults", LOGIC, OTHER), "measure-criteria"),
    case(
        "criteria name a library of the Measure", measure("Other.Adults", LOGIC), "measure-criteria"
    ),
    case("CQL has a library", measure("Adults"), "measure-criteria"),
    case("a library's ELM can be read", measure("Adults", BROKEN), "measure-criteria"),
    case("one group needs no code", report(UNSCORED, {})),
    case("groups may come in any order", report(GROUPED, SECOND, FIRST)),
    case("a report has every group", report(GROUPED, FIRST), "measure-part"),
    case("collected data may lack a group", report(GROUPED, kind="data-collection")),
    case("a group is there once", report(GROUPED, FIRST, FIRST, SECOND), "measure-part"),
    case("one of several groups has a code", report(GROUPED, FIRST, SECOND, {}), "measure-part"),
    case(
        "a population is the Measure's",
        report(UNSCORED, {"population": [population(), population("denominator")]}),
        "measure-part",
    ),
    case(
        "a population is there once",
        report(UNSCORED, {"population": [population()] * 2}),
        "measure-part",
    ),
    case(
        "a stratifier may be the Measure's", report(STRATIFIED, {"stratifier": [{"code": [AGE]}]})
    ),
    case("a report has every stratifier", report(STRATIFIED, {}), "measure-part"),
    case(
        "a stratifier is the Measure's",
        report(UNSCORED, {"stratifier": [{"code": [AGE]}]}),
        "measure-part",
    ),
    case("a subject list may list its subjects", subject_list(1)),
    case(
        "a subject list is as long as its count",
        subject_list(2),
        "measure-part",
        unlike_hl7="It does not count a contained list.",
    ),
    case(
        "a subject list lists those it counts",
        report(UNSCORED, {}, kind="subject-list"),
        "measure-part",
    ),
    case(
        "a subject list may count nobody",
        report(UNSCORED, {"population": [population(count=0)]}, kind="subject-list"),
    ),
    case("a summary lists no subjects", subject_list(1, "summary"), "measure-part"),
    case("a cohort may be counted", report(COHORT, {"measureScore": {"value": 5}})),
    case(
        "a cohort needs no score",
        report(COHORT, {}),
        unlike_hl7="It demands one, which R4 does not.",
    ),
    case(
        "a cohort is not negative", report(COHORT, {"measureScore": {"value": -1}}), "measure-score"
    ),
    case(
        "collected data has no score",
        report(RATIO, {"measureScore": HALF}, kind="data-collection"),
        "mrp-1",
    ),
    case("a proportion may be a half", report(PROPORTION, {"measureScore": HALF})),
    case("a proportion has a score", report(PROPORTION, {}), "measure-score"),
    case(
        "a proportion is at most 1",
        report(PROPORTION, {"measureScore": {"value": 50}}),
        "measure-score",
    ),
    case(
        "a proportion has no unit",
        report(PROPORTION, {"measureScore": quantity(1, "%")}),
        "measure-score",
    ),
    case("a ratio may have a unit", report(RATIO, {"measureScore": quantity(50, "%")})),
    case("a ratio has a value", report(RATIO, {"measureScore": {"unit": "%"}}), "measure-score"),
    case("a Measure that is not loaded is named", report(BASE + "x"), warning="definition-unknown"),
]
