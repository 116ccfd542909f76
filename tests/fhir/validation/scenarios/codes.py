"""Codes, displays and bindings."""

from tests.fhir.validation.scenarios.making import (
    ABSENT,
    BASE,
    LOINC,
    case,
    concept,
    define,
    element,
    observation,
    patient,
    profile,
    to,
)

MARITAL = "http://terminology.hl7.org/CodeSystem/v3-MaritalStatus"
CLINICAL = "http://terminology.hl7.org/CodeSystem/condition-clinical"
STATUS = "http://hl7.org/fhir/task-status"
IDENTIFIERS = "http://terminology.hl7.org/CodeSystem/v2-0203"
OFFLINE = "It needs a terminology server to see this."

COLOURS = define(
    "CodeSystem",
    "colours",
    content="complete",
    caseSensitive=True,
    version="1",
    concept=[
        {"code": "warm", "display": "Warm", "concept": [{"code": "red", "display": "Red"}]},
        {"code": "blue", "display": "Blue", "designation": [{"language": "en", "value": "Azure"}]},
    ],
)
SOME = define("CodeSystem", "some", content="fragment", concept=[{"code": "a"}])
ANY_CASE = define(
    "CodeSystem", "case", content="complete", caseSensitive=False, concept=[{"code": "Ab"}]
)
define(
    "CodeSystem",
    "more",
    content="supplement",
    supplements=COLOURS,
    concept=[{"code": "red", "designation": [{"value": "Crimson"}]}],
)
IS_WARM = {"property": "concept", "op": "is-a", "value": "warm"}


def bound(name, strength="required", path="Observation.method", **compose):
    binding = {"strength": strength, "valueSet": define("ValueSet", name, compose=compose)}
    return profile(name, element(path, binding=binding))


WARM = bound("warm", include=[{"system": COLOURS, "filter": [IS_WARM]}])
NOT_RED = bound(
    "not-red",
    include=[{"system": COLOURS}],
    exclude=[{"system": COLOURS, "concept": [{"code": "red"}]}],
)
MIXED = bound(
    "mixed", include=[{"system": LOINC}, {"system": COLOURS, "concept": [{"code": "red"}]}]
)
LISTED = bound("listed", include=[{"system": COLOURS, "concept": [{"code": "red"}]}])
LOOSE = bound("loose", "extensible", include=[{"system": COLOURS, "filter": [IS_WARM]}])
REBOUND = bound("rebound", path="Patient.maritalStatus", include=[{"system": COLOURS}])
TAGGED = bound(
    "tagged", path="Observation.meta.tag", include=[{"system": COLOURS, "filter": [IS_WARM]}]
)


def method(system, code, **more):
    return observation(method=concept(system, code, **more))


def tagged(system, code):
    return observation(meta={"tag": [{"system": system, "code": code}]})


def condition(status):
    return {"resourceType": "Condition", "subject": to("Patient/1"), "clinicalStatus": status}


SCENARIOS = [
    case("a code is from its required value set", patient(gender="man"), "binding"),
    case("a required code keeps its case", patient(gender="Male"), "binding"),
    case("an extension is no required code", patient(_gender=ABSENT), "binding"),
    case("text is no required concept", condition({"text": "active"}), "binding"),
    case(
        "a required concept needs its system",
        condition({"coding": [{"code": "active"}]}),
        "binding",
    ),
    case(
        "one right coding is enough",
        condition(
            {"coding": [{"system": LOINC, "code": "1-8"}, {"system": CLINICAL, "code": "active"}]}
        ),
    ),
    case(
        "an unknown code under a binding is one problem",
        condition(concept(CLINICAL, "on")),
        "code-unknown",
    ),
    case(
        "an outside code is not in a closed value set",
        condition(concept("http://snomed.info/sct", "55561003")),
        "binding",
        unlike_hl7=OFFLINE,
    ),
    case("a code is in its system, whatever the binding", method(MARITAL, "ZZ"), "code-unknown"),
    case(
        "so is the code of a unit",
        observation(valueQuantity={"system": MARITAL, "code": "ZZ"}),
        "code-unknown",
    ),
    case("a code of another version is not judged", method(COLOURS, "green", version="2")),
    case("a code of the version held is", method(COLOURS, "green", version="1"), "code-unknown"),
    case(
        "and so is one of a patch of it", method(STATUS, "green", version="4.0.0"), "code-unknown"
    ),
    case(
        "a required code is of a known version",
        condition(concept(CLINICAL, "active", version="9")),
        "binding",
    ),
    case("a system that is silent on case ignores it", method(IDENTIFIERS, "mR")),
    case("a display is not blank", method(MARITAL, "M", display=" "), "code-display"),
    case("a code that is a URI may be any", method("urn:ietf:rfc:3986", BASE)),
    case("a code that is a URI is absolute", method("urn:ietf:rfc:3986", "a"), "code-unknown"),
    case("a fragment of a system rules nothing out", method(SOME, "b")),
    case("a system may ignore case", method(ANY_CASE, "aB")),
    case(
        "a code that HL7 added after R4 is known",
        tagged("http://terminology.hl7.org/CodeSystem/v3-ObservationValue", "AIAST"),
        unlike_hl7="It has only R4's edition of the code system.",
    ),
    case("a display is the code's", method(MARITAL, "M", display="Divorced"), "code-display"),
    case("a display may be in any case", method(MARITAL, "M", display="married")),
    case("a display may be a designation", method(COLOURS, "blue", display="Azure")),
    case("a system is absolute", tagged("loinc", "1-8"), "code-system"),
    case(
        "a system is not a value set",
        tagged("http://hl7.org/fhir/ValueSet/jurisdiction", "US"),
        "code-system",
    ),
    case(
        "a system is absolute in a concept too",
        method("loinc", "1-8"),
        "code-system",
        unlike_hl7=OFFLINE,
    ),
    case(
        "a near miss of a system may do in a concept",
        method(LOINC + "/", "1-8"),
        warning="code-system",
    ),
    case(
        "a code should have a system",
        observation(method={"coding": [{"code": "a"}]}),
        warning="code-without-system",
    ),
    case(
        "a display may come from a supplement",
        method(COLOURS, "red", display="Crimson"),
        unlike_hl7="It reads a supplement only where a profile or a value set names it.",
    ),
    case(
        "a label's system may have an odd scheme",
        observation(meta={"security": [{"system": "a:b", "code": "a"}]}),
        warning="code-system",
    ),
    case(
        "but not one in capitals",
        observation(meta={"security": [{"system": "httP://a.test", "code": "a"}]}),
        "code-system",
    ),
    case("a system is exact", tagged("http://loinc.org/", "1-8"), "code-system"),
    case("a system keeps its scheme", tagged("https://loinc.org", "1-8"), "code-system"),
    case("a language is a tag", patient(language="en_GB"), "binding"),
    case("a language exists", patient(language="zz"), "binding"),
    case("a language need not be a common one", patient(language="cy-GB")),
    case("a media type has two parts", patient(photo=[{"contentType": "png"}]), warning="binding"),
    case("a filter takes in descendants", method(COLOURS, "red"), profile=WARM),
    case("a filter leaves out the rest", method(COLOURS, "blue"), "binding", profile=WARM),
    case("an exclusion is kept out", method(COLOURS, "red"), "binding", profile=NOT_RED),
    case(
        "the held part of a value set is checked", method(COLOURS, "blue"), "binding", profile=MIXED
    ),
    case("the outside part is not refused", method(LOINC, "1-8"), profile=MIXED),
    case(
        "an extensible binding is no error",
        method(COLOURS, "blue"),
        warning="binding-extensible",
        profile=LOOSE,
    ),
    case("a Coding is bound too", tagged(COLOURS, "blue"), "binding", profile=TAGGED),
    case(
        "a listed code still needs its system",
        observation(method={"coding": [{"_system": ABSENT, "code": "red"}]}),
        "binding",
        profile=LISTED,
        unlike_hl7="Where a value set lists its codes, it matches one that has no system.",
    ),
    case(
        "an outside code may stand beside the required one",
        condition(
            {
                "coding": [
                    {"system": BASE + "local", "code": "a"},
                    {"system": CLINICAL, "code": "active"},
                ]
            }
        ),
        unlike_hl7="With no terminology server, a system that it lacks fails the whole concept.",
    ),
]
