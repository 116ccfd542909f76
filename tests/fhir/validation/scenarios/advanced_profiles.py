"""Rarer features: additional bindings, borrowed slices, obligations and linked narrative."""

from tests.fhir.validation.scenarios.making import (
    BASE,
    R4,
    bundle,
    case,
    concept,
    define,
    element,
    extension,
    invariant,
    observation,
    patient,
    profile,
    sliced,
    structure,
    to,
    types,
    urn,
)

TOOLS = "http://hl7.org/fhir/tools/StructureDefinition/"
FROM_R5 = (
    "http://hl7.org/fhir/5.0/StructureDefinition/extension-ElementDefinition.binding.additional"
)
UNDEFINED = "On R4 alone, it has no definition of this extension."
GENDER = "http://hl7.org/fhir/administrative-gender"
CATEGORY = "http://terminology.hl7.org/CodeSystem/observation-category"
MEN = define(
    "ValueSet", "men", compose={"include": [{"system": GENDER, "concept": [{"code": "male"}]}]}
)


def also_bound(name, url, purpose, *more):
    parts = [{"url": "purpose", "valueCode": purpose}, {"url": "valueSet", "valueCanonical": MEN}]
    binding = {
        "extension": [{"url": url, "extension": [*parts, *more]}],
        "strength": "example",
        "valueSet": "http://hl7.org/fhir/ValueSet/observation-methods",
    }
    return profile(name, element("Observation.method", binding=binding))


def method(code, category="exam"):
    return observation(category=[concept(CATEGORY, category)], method=concept(GENDER, code))


IN_SURVEYS = {
    "code": {
        "system": BASE + "StructureDefinition/also-in-surveys",
        "code": "Observation.category",
    },
    "valueCodeableConcept": concept(CATEGORY, "survey"),
}
ALSO = also_bound("also", FROM_R5, "required")
ALSO_IF_IT_FITS = also_bound("also-if-it-fits", TOOLS + "additional-binding", "extensible")
ALSO_IN_SURVEYS = also_bound(
    "also-in-surveys", FROM_R5, "required", {"url": "usage", "valueUsageContext": IN_SURVEYS}
)

LIBRARY = profile(
    "component-library",
    sliced("Observation.component", "pattern:code"),
    element("Observation.component:first"),
    element("Observation.component:first.code", patternCodeableConcept=concept(GENDER, "male")),
    element("Observation.component:first.interpretation", min=1),
)
PART = {
    "url": R4 + "elementdefinition-profile-element",
    "valueString": "Observation.component:first",
}
FROM_LIBRARY = profile(
    "from-library",
    sliced("Observation.component", "pattern:code", rules="closed"),
    element(
        "Observation.component:borrowed",
        type=types("BackboneElement", profile=[LIBRARY], _profile=[{"extension": [PART]}]),
    ),
)
ROLE = extension("role", element("Extension.value[x]", type=types("code")))
ROLES = types("Extension", profile=[ROLE])
BY_ROLE = profile(
    "by-role",
    sliced("Observation.component", f"value:extension('{ROLE}').value"),
    element("Observation.component.extension:role", type=ROLES),
    element("Observation.component:main", min=1),
    element("Observation.component:main.extension:role/main", min=1, max="1", type=ROLES),
    element("Observation.component:main.extension:role/main.valueCode", min=1, fixedCode="main"),
)


def component(code="male", **more):
    return observation(component=[{"code": concept(GENDER, code), **more}])


def in_role(code):
    return component(extension=[{"url": ROLE, "valueCode": code}])


def judged(*elements, **more):
    header = {"resourceType": "StructureDefinition", "url": BASE + "judged", "name": "Judged"}
    return {**header, "status": "draft", **structure("Patient", *elements, **more)}


def inheriting(url):
    inherits = {"url": TOOLS + "inherit-obligations", "valueCanonical": url}
    return judged(element("Patient.active", min=1), extension=[inherits])


OBLIGES = [{"url": TOOLS + "obligation-profile", "valueBoolean": True}]
PLAIN = profile("no-duties", element("Patient.gender", mustSupport=True))
DUTIES = profile("duties", element("Patient.gender", mustSupport=True), extension=OBLIGES)
OTHER_DUTIES = profile(
    "other-duties",
    element("Patient.active", mustSupport=True),
    extension=OBLIGES,
    baseDefinition=PLAIN,
)
PAIRED = define(
    "CodeSystem",
    "paired",
    content="complete",
    property=[{"code": "gender", "type": "Coding"}],
    concept=[{"code": "a"}],
)
MISLABELLED = define(
    "CodeSystem", "mislabelled", content="complete", supplements=GENDER, concept=[{"code": "male"}]
)
REACHABLE = profile(
    "reachable", element("PractitionerRole", constraint=invariant("pd-1", "telecom or endpoint"))
)
DERIVED = profile("derived-from-plain", element("Patient.active", min=1), baseDefinition=PLAIN)
DIV = '<div xmlns="http://www.w3.org/1999/xhtml"><p id="p">A</p></div>'
GUIDE = "https://other.test/ImplementationGuide/other"
NO_TEXT_LINK = "On R4 alone, it has no definition of textLink."


def document(**told):
    composition = {
        "resourceType": "Composition",
        "text": {"status": "generated", "div": DIV, **told},
        "status": "final",
        "type": {"text": "Note"},
        "date": "2030",
        "author": [to(urn(1))],
        "title": "Note",
    }
    entries = (
        {"fullUrl": urn(n), "resource": r}
        for n, r in enumerate((composition, patient(name=[{"id": "n", "text": "A"}])))
    )
    identifier = {"system": "urn:ietf:rfc:3986", "value": urn(9)}
    return bundle("document", *entries, identifier=identifier, timestamp="2030-01-01T00:00:00Z")


def to_data(url):
    parts = [{"url": "htmlid", "valueString": "p"}, {"url": "data", "valueUri": url}]
    return document(extension=[{"url": R4 + "textLink", "extension": parts}])


def depending(**dependency):
    header = {"url": BASE + "judged", "name": "Judged", "status": "draft", "packageId": "a.b"}
    content = {"fhirVersion": ["4.0.1"], "dependsOn": [dependency]}
    return {"resourceType": "ImplementationGuide", **header, **content}


def filtered(value):
    clause = {"system": PAIRED, "filter": [{"property": "gender", "op": "=", "value": value}]}
    return {"resourceType": "ValueSet", "status": "draft", "compose": {"include": [clause]}}


SCENARIOS = [
    case(
        "a narrative may link into another entry", to_data(urn(1) + "#n"), unlike_hl7=NO_TEXT_LINK
    ),
    case("a narrative links to an id that the entry has", to_data(urn(1) + "#m"), "local-link"),
    case("a dependency may have a version", depending(uri=GUIDE, version="1.0.0")),
    case("a dependency's URL has no other", depending(uri=GUIDE + "|2.0.0"), "definition"),
    case(
        "a profile does not derive from its own child",
        judged(element("Patient.active", min=1), url=PLAIN, baseDefinition=DERIVED),
        "definition",
    ),
    case(
        "US Core's pd-1 takes several telecoms",
        {"resourceType": "PractitionerRole", "telecom": [{"use": "work"}] * 2},
        profile=REACHABLE,
    ),
    case(
        "US Core's pd-1 needs one",
        {"resourceType": "PractitionerRole", "active": True},
        "pd-1",
        profile=REACHABLE,
    ),
    case("a code may be in an additional binding", method("male"), profile=ALSO),
    case("a code is in an additional binding", method("female"), "binding", profile=ALSO),
    case(
        "an additional binding may be extensible",
        method("female"),
        profile=ALSO_IF_IT_FITS,
        warning="binding-extensible",
    ),
    case("a binding applies only in its context", method("female"), profile=ALSO_IN_SURVEYS),
    case(
        "a binding applies in its context",
        method("female", "survey"),
        "binding",
        profile=ALSO_IN_SURVEYS,
    ),
    case(
        "a slice may be part of another profile",
        component(interpretation=[{"text": "a"}]),
        profile=FROM_LIBRARY,
    ),
    case("that part's rules apply", component(), "required", profile=FROM_LIBRARY),
    case("that part's pattern decides", component("female"), "slice-closed", profile=FROM_LIBRARY),
    case("a reslice of an extension may decide a slice", in_role("main"), profile=BY_ROLE),
    case(
        "another value of that extension is in no slice",
        in_role("other"),
        "required",
        profile=BY_ROLE,
    ),
    case(
        "a slice keeps its element's discriminators",
        judged(sliced("Patient.telecom", "value:system"), sliced("Patient.telecom:a", "value:use")),
        "definition",
    ),
    case(
        "a discriminator is a path of the element's type",
        judged(sliced("Patient.telecom", "value:code", type=types("ContactPoint"))),
        "expression",
    ),
    case(
        "only data has a size",
        judged(
            element(
                "Patient.active",
                type=types("boolean"),
                extension=[{"url": R4 + "maxSize", "valueDecimal": 1}],
            )
        ),
        "definition",
    ),
    case("obligations may be inherited", inheriting(DUTIES), unlike_hl7=UNDEFINED),
    case("obligations come from an obligation profile", inheriting(PLAIN), "definition"),
    case(
        "obligations come from a profile of the same base", inheriting(OTHER_DUTIES), "definition"
    ),
    case(
        "an obligation profile may ask for support",
        judged(element("Patient.gender", mustSupport=True), extension=OBLIGES),
        unlike_hl7=UNDEFINED,
    ),
    case(
        "an obligation profile fixes nothing",
        judged(element("Patient.gender", fixedCode="male"), extension=OBLIGES),
        "definition",
    ),
    case(
        "an obligation profile keeps a binding",
        judged(
            element("Patient.maritalStatus", binding={"strength": "required", "valueSet": MEN}),
            extension=OBLIGES,
        ),
        "definition",
    ),
    case("a filter may name a Coding", filtered(GENDER + "#male")),
    case("a filter gives a Coding its system", filtered("male"), "definition"),
    case("a filter names a Coding that exists", filtered(GENDER + "#man"), "definition"),
    case(
        "what supplements a system is not one",
        observation(method=concept(MISLABELLED, "male")),
        "code-system",
    ),
]
