"""Profiles, extensions and value sets as people write them, and their less common features."""

from tests.fhir.validation.scenarios.making import (
    ABSENT,
    BASE,
    R4,
    case,
    collection,
    concept,
    define,
    element,
    extension,
    observation,
    patient,
    profile,
    quantity,
    sliced,
    types,
)

OTHER = "http://hl7.org/fhir/{}/StructureDefinition/extension-{}".format
LATER = "It lacks the extension, which is later than R4."
NAMED = {"name": [{"family": "A"}]}
BIRTH_TIME = {"extension": [{"url": R4 + "patient-birthTime", "valueDateTime": "2000"}]}

TIMED = profile(
    "timed",
    element(
        "Patient.birthDate.extension:time",
        min=1,
        type=types("Extension", profile=[R4 + "patient-birthTime"]),
    ),
)
MARKED = profile("marked", element("Patient.name.given.id", min=1))
MISSPELT = profile("misspelt", element("Patient.nmae", min=1), element("Patient.active", min=1))
HEIR = profile("heir", element("Patient.gender", max="0"), baseDefinition=MISSPELT)
KEYLESS = profile(
    "keyless",
    element("Patient", constraint=[{"severity": "error", "human": "x", "expression": "true"}]),
)
HALF_LOADED = profile(
    "half-loaded",
    element("Patient.name", type=types("HumanName", profile=[BASE + "absent"])),
    element("Patient.name.family", min=1),
)
CHAINED = profile(
    "chained",
    element("Identifier.value", min=1),
    element(
        "Identifier.assigner.identifier",
        type=types("Identifier", profile=[BASE + "StructureDefinition/chained"]),
    ),
    element("Identifier.assigner.identifier.use", min=1),
)
CHAIN = profile("chain", element("Patient.identifier", type=types("Identifier", profile=[CHAINED])))
TWO_TYPES = profile(
    "two-types",
    element("Observation.value[x]", type=types("Quantity", "string")),
    element("Observation.valueQuantity"),
    element("Observation.valueQuantity.code", fixedCode="mg"),
)
ONE_SLICE = profile(
    "one-slice",
    sliced("Observation.value[x]", "type:$this", rules="closed"),
    element("Observation.value[x]:valueQuantity", type=types("Quantity")),
)
REDIRECTED = profile(
    "redirected",
    element("Parameters.parameter.name", maxLength=1),
    element("Parameters.parameter.part", contentReference="#Parameters.parameter"),
)
UNBOUND = profile(
    "unbound",
    element("Patient.maritalStatus", binding={"strength": "required", "valueSet": BASE + "none"}),
)
DATED = profile("dated", element("Patient.birthDate", patternDate="2000"))
NULL_FLAVOURED = profile(
    "null-flavoured",
    element(
        "Patient.birthDate",
        extension=[
            {
                "url": OTHER("5.0", "ElementDefinition.valueAlternatives"),
                "valueCanonical": R4 + "iso21090-nullFlavor",
            }
        ],
    ),
)

MAIDEN = R4 + "patient-mothersMaidenName"
ON_PATIENT = [{"type": "element", "expression": "Patient"}]
SMITH = profile(
    "smith",
    element("Extension.value[x]", fixedString="Smith"),
    baseDefinition=MAIDEN,
    context=ON_PATIENT,
)
A_SMITH = profile(
    "a-smith", element("Patient.extension:maiden", min=1, type=types("Extension", profile=[SMITH]))
)
HAS_NAME = profile("has-name", element("Patient.name", min=1))
OF_NAMED = extension("of-has-name", context=("element", HAS_NAME + "#Patient"))
HOMELESS = profile(
    "homeless", element("Extension.url", fixedUri=BASE + "StructureDefinition/homeless")
)

FRUIT = define(
    "CodeSystem",
    "orchard",
    version="1",
    language="en",
    content="complete",
    property=[
        {"code": "colour", "type": "code"},
        {"code": "status", "type": "code", "uri": "http://hl7.org/fhir/concept-properties#status"},
    ],
    concept=[
        {
            "code": "apple",
            "display": "Apple",
            "designation": [{"language": "de", "value": "Apfel"}],
            "property": [{"code": "colour", "valueCode": "red"}],
            "concept": [{"code": "cox"}],
        },
        {"code": "medlar", "property": [{"code": "status", "valueCode": "retired"}]},
    ],
)


def drawn(name, *rule, **compose):
    """A profile that binds a code to the fruit which a filter selects."""
    picked = {"filter": [dict(zip(("property", "op", "value"), rule, strict=True))]} if rule else {}
    codes = define("ValueSet", name, compose={**compose, "include": [{"system": FRUIT, **picked}]})
    binding = {"strength": "required", "valueSet": codes}
    return profile(f"from-{name}", element("Observation.code", binding=binding))


def filtered(name, *rule, unlike_hl7="", **compose):
    url = drawn(name, *rule, **compose)
    apple, medlar = (observation(code=concept(FRUIT, code)) for code in ("apple", "medlar"))
    return [
        case(f"the value set {name} has an apple", apple, profile=url, unlike_hl7=unlike_hl7),
        case(f"the value set {name} has no medlar", medlar, "binding", profile=url),
    ]


def extended(url, key="extension", **content):
    return patient(**{key: [{"url": url, **(content or {"valueString": "a"})}]})


def animal(key, part):
    parts = [{"url": part, "valueCodeableConcept": {"text": "Dog"}}]
    return extended(OTHER("3.0", "Patient.animal"), key, extension=parts)


def told(xhtml, **more):
    div = f'<div xmlns="http://www.w3.org/1999/xhtml">{xhtml}</div>'
    return patient(text={"status": "generated", "div": div, **more})


def linked(html_id, data):
    parts = [{"url": "htmlid", "valueString": html_id}, {"url": "data", "valueUri": data}]
    link = {"url": R4 + "textLink", "extension": parts}
    return {**told('<p id="p">A</p>', extension=[link]), "name": [{"id": "n", "text": "A"}]}


def controlled(kind, code):
    control = {"url": f"{R4}narrative-{kind}-control", "valueCode": code}
    return profile(f"{kind}-{code.strip('_')}", element("Patient.text", extension=[control]))


def in_german(display):
    return observation(language="de", code=concept(FRUIT, "apple", display=display))


SOURCED = controlled("source", "error")
SECTION = told('<div lang="en" xml:lang="en" class="original">A</div>')

ONE_KEY = profile("one-key", element("Observation.valueQuantity"), baseDefinition=TWO_TYPES)
RESTATED = profile("restated", element("Observation.value[x]", min=1), baseDefinition=TWO_TYPES)
ANY_FRUIT = profile(
    "any-fruit",
    element(
        "Observation.method",
        binding={
            "strength": "required",
            "valueSet": define("ValueSet", "any-fruit", compose={"include": [{"system": FRUIT}]}),
        },
    ),
)

SCENARIOS = [
    case(
        "a primitive has a required extension",
        patient(birthDate="2000", _birthDate=BIRTH_TIME),
        profile=TIMED,
    ),
    case("a bare primitive lacks it", patient(birthDate="2000"), "required", profile=TIMED),
    case("so does one in a list", patient(name=[{"given": ["A"]}]), "required", profile=MARKED),
    case(
        "a misspelt path is left out", patient(active=True), warning="unchecked", profile=MISSPELT
    ),
    case("the rest of its profile holds", patient(), "required", profile=MISSPELT),
    case("a derived profile says so too", patient(active=True), warning="unchecked", profile=HEIR),
    case("an invariant may lack its key", patient(), profile=KEYLESS),
    case("a missing type profile matters only when met", patient(), profile=HALF_LOADED),
    case("and then it is an error", patient(**NAMED), "profile", profile=HALF_LOADED),
    case("a profile may reach into itself", patient(identifier=[{"value": "1"}]), profile=CHAIN),
    case(
        "and holds there too",
        patient(identifier=[{"value": "1", "assigner": {"identifier": {"use": "old"}}}]),
        "required",
        profile=CHAIN,
    ),
    case("a stated choice keeps its other types", observation(valueString="a"), profile=TWO_TYPES),
    case(
        "while its slice holds",
        observation(valueQuantity=quantity(1, "g")),
        "fixed",
        profile=TWO_TYPES,
    ),
    case("only its types narrow a stated choice", observation(valueString="a"), profile=ONE_SLICE),
    case(
        "a recursive element stays R4's own",
        {
            "resourceType": "Parameters",
            "parameter": [{"name": "a", "part": [{"name": "bb", "valueId": "c"}]}],
        },
        profile=REDIRECTED,
    ),
    case(
        "text may fit an unknown value set",
        patient(maritalStatus={"text": "a"}),
        warning="binding",
        profile=UNBOUND,
    ),
    case("a pattern needs no value", patient(_birthDate=ABSENT), warning="pattern", profile=DATED),
    case(
        "only the named extension replaces a value",
        patient(_birthDate=ABSENT),
        "required",
        profile=NULL_FLAVOURED,
    ),
    case(
        "a profiled extension keeps its URL", extended(MAIDEN, valueString="Smith"), profile=A_SMITH
    ),
    case("and its profile holds", extended(MAIDEN, valueString="Jones"), "fixed", profile=A_SMITH),
    case("a context may name a profile", {**extended(OF_NAMED), **NAMED}),
    case("to which the resource must conform", extended(OF_NAMED), "extension-context"),
    case("an extension with no context fits nowhere", extended(HOMELESS), "extension-context"),
    case("an old modifier is carried in parts", animal("modifierExtension", "species")),
    case("but only as a modifier", animal("extension", "species"), "extension-modifier"),
    case("and only in its own parts", animal("modifierExtension", "legs"), "extension-unknown"),
    case(
        "an unchanged element is not carried",
        extended(OTHER("3.0", "Patient.gender"), valueCode="male"),
        "extension-unknown",
    ),
    case(
        "a carried value has no parts", extended(OTHER("5.0", "Patient.gender"), **ABSENT), "type"
    ),
    case(
        "a carried code stands in for a required one",
        patient(_gender={"extension": [{"url": OTHER("5.0", "Patient.gender"), "valueCode": "x"}]}),
        warning="binding",
    ),
    *filtered("red", "colour", "=", "red"),
    *filtered("bright", "colour", "in", "red,green"),
    *filtered("coloured", "colour", "exists", "true"),
    *filtered("spelt", "code", "regex", "a.*"),
    *filtered("above", "concept", "generalizes", "cox", unlike_hl7="It cannot apply this filter."),
    *filtered("current", inactive=False),
    case("a display is in the resource's language", in_german("Apfel")),
    case("and in no other", in_german("Apple"), "code-display"),
    case(
        "a lone coding names the loaded version",
        patient(meta={"tag": [{"system": FRUIT, "version": "2", "code": "apple"}]}),
        "code-system",
    ),
    case(
        "a web page is no system",
        patient(meta={"tag": [{"system": "http://build.fhir.org/a", "code": "a"}]}),
        "code-system",
    ),
    case(
        "a national number names its country",
        patient(
            identifier=[{"type": concept("http://terminology.hl7.org/CodeSystem/v2-0203", "NNFRA")}]
        ),
    ),
    case(
        "a narrative links into another entry",
        collection(told('<a href="#b">A</a>'), told('<a name="b">B</a>')),
    ),
    case("a text link joins two ids", linked("p", "#n"), unlike_hl7=LATER),
    case("one is in the narrative", linked("q", "#n"), "local-link"),
    case("the other is in the data", linked("p", "#m"), "local-link"),
    case("a narrative names its sources", SECTION, profile=SOURCED),
    case("in each part", told("<p>A</p>"), "narrative-control", profile=SOURCED),
    case(
        "sections may be required",
        told("A"),
        "narrative-control",
        profile=controlled("language", "_yes"),
    ),
    case("or forbidden", SECTION, "narrative-control", profile=controlled("language", "_no")),
    case(
        "or required in one language",
        SECTION,
        "narrative-control",
        profile=controlled("language", "de"),
    ),
    case(
        "a derived profile's key rules out the base's other types",
        observation(valueString="a"),
        "type",
        profile=ONE_KEY,
    ),
    case(
        "restating a sliced choice closes it",
        observation(valueString="a"),
        "slice-closed",
        profile=RESTATED,
    ),
    case(
        "a concept may name a version that is not loaded",
        observation(method=concept(FRUIT, "apple", version="2")),
        profile=ANY_FRUIT,
    ),
]
