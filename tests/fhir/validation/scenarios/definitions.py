"""Conformance resources and Questionnaires, as the things validated."""

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.definitions.snapshots import laid_over_base
from tests.fhir.validation.scenarios.making import (
    BASE,
    R4,
    case,
    define,
    element,
    invariant,
    profile,
    sliced,
    structure,
    types,
)

GENDER = "http://hl7.org/fhir/administrative-gender"
GENDERS = "http://hl7.org/fhir/ValueSet/administrative-gender"
PROPERTIES = "http://hl7.org/fhir/concept-properties#"
OFFLINE = "It needs a terminology server to see this."


def named(resource_type, **content):
    header = {"url": BASE + "judged", "name": "Judged", "status": "draft"}
    return {"resourceType": resource_type, **header, **content}


def system(*codes, content="complete", **more):
    return named(
        "CodeSystem", **{"content": content, "concept": [{"code": c} for c in codes], **more}
    )


def with_property(declared, **value):
    return system(
        property=[declared],
        concept=[{"code": "a", "property": [{"code": declared["code"], **value}]}],
    )


def including(**clause):
    return named("ValueSet", compose={"include": [clause]})


def filtering(name, operator, value):
    return including(system=GENDER, filter=[{"property": name, "op": operator, "value": value}])


def mapping(code, **more):
    elements = [{"code": code, "target": [{"code": "male", "equivalence": "equal"}]}]
    return named(
        "ConceptMap", group=[{"source": GENDER, "target": GENDER, "element": elements}], **more
    )


def search(expression, base=("Patient",), **more):
    content = {
        "description": "a",
        "code": "a",
        "base": list(base),
        "type": "token",
        "xpathUsage": "normal",
    }
    return named("SearchParameter", **{**content, "expression": expression, **more})


def constraining(*elements, **more):
    type_name = elements[0]["path"].partition(".")[0]
    return named("StructureDefinition", **structure(type_name, *elements, **more))


def finished(*elements):
    return laid_over_base(constraining(*elements), core())


def defining(context="Patient", url=BASE + "judged"):
    return constraining(
        element("Extension.url", fixedUri=url), context=[{"type": "element", "expression": context}]
    )


def asking(*items, **more):
    return named("Questionnaire", item=[{"type": "string", **item} for item in items], **more)


def when(*questions):
    return [{"question": q, "operator": "exists", "answerBoolean": True} for q in questions]


def transforming(context="from", element="name", **rule):
    inputs = [
        {"name": "from", "type": "Patient", "mode": "source"},
        {"name": "to", "type": "Patient", "mode": "target"},
    ]
    rule = {
        "name": "a",
        "source": [{"context": context, "element": element, "variable": "v"}],
        **rule,
    }
    return named(
        "StructureMap",
        group=[{"name": "main", "typeMode": "none", "input": inputs, "rule": [rule]}],
    )


PARENT = define("Questionnaire", "parent", item=[{"linkId": "a", "type": "string", "maxLength": 5}])
COMPLIES = {"system": "http://hl7.org/fhir/questionnaire-derivationType", "code": "compliesWith"}
DERIVED = {
    "derivedFrom": [PARENT],
    "_derivedFrom": [
        {"extension": [{"url": R4 + "questionnaire-derivationType", "valueCoding": COMPLIES}]}
    ],
}
INPUTS = profile(
    "inputs",
    sliced("Parameters.parameter", "value:name"),
    element("Parameters.parameter:a", min=1, max="1"),
    element("Parameters.parameter:a.name", fixedString="a"),
    element("Parameters.parameter:a.value[x]", min=1, type=types("string")),
    element("Parameters.parameter:a.resource", max="0"),
)


def operation(**parameter):
    declared = {"name": "a", "use": "in", "min": 1, "max": "1", "type": "string", **parameter}
    levels = {"system": True, "type": False, "instance": False}
    return named(
        "OperationDefinition",
        kind="operation",
        code="a",
        **levels,
        inputProfile=INPUTS,
        parameter=[declared],
    )


def serving(kind):
    parameter = {
        "name": "gender",
        "definition": "http://hl7.org/fhir/SearchParameter/individual-gender",
        "type": kind,
    }
    rest = [{"mode": "server", "resource": [{"type": "Patient", "searchParam": [parameter]}]}]
    about = {
        "date": "2030",
        "description": "a",
        "kind": "requirements",
        "fhirVersion": "4.0.1",
        "format": ["json"],
    }
    return named("CapabilityStatement", **about, rest=rest)


def lipids(*elements):
    return constraining(*elements, baseDefinition=R4 + "lipidprofile")


SCENARIOS = [
    case("a resource's own URL is absolute", system("a", url="judged"), "canonical"),
    case("a code system may count its codes", system("a", "b", count=2)),
    case("a code system counts right", system("a", count=2), "definition"),
    case("a code is defined once", system("a", "a"), "csd-1"),
    case(
        "content that is not present is not there", system("a", content="not-present"), "definition"
    ),
    case("a supplement names its base", system("a", content="supplement"), "definition"),
    case(
        "a supplement adds no code",
        system("a", content="supplement", supplements=GENDER),
        "definition",
    ),
    case("a code system's value set is all of it", system("a", valueSet=GENDERS), "definition"),
    case(
        "a property is declared once",
        system("a", property=[{"code": "p", "type": "string"}] * 2),
        "definition",
    ),
    case(
        "a property has its type",
        with_property({"code": "p", "type": "string"}, valueInteger=1),
        "definition",
    ),
    case(
        "a standard property has the standard type",
        with_property(
            {"code": "inactive", "uri": PROPERTIES + "inactive", "type": "string"}, valueString="a"
        ),
        "definition",
    ),
    case(
        "a parent exists",
        with_property(
            {"code": "parent", "uri": PROPERTIES + "parent", "type": "code"}, valueCode="b"
        ),
        "definition",
    ),
    case("a value set's system is absolute", including(system="gender"), "code-system"),
    case("a value set's system is no value set", including(system=GENDERS), "code-system"),
    case("a value set's system has no version", including(system=GENDER + "|4.0.1"), "definition"),
    case(
        "a value set's codes exist",
        including(system=GENDER, concept=[{"code": "man"}]),
        "code-unknown",
        unlike_hl7=OFFLINE,
    ),
    case("a filter may name a code", filtering("concept", "is-a", "male")),
    case("a filter's code exists", filtering("concept", "is-a", "man"), "code-unknown"),
    case("a filter's expression parses", filtering("code", "regex", "(a"), "definition"),
    case(
        "each code of a filter's list exists",
        filtering("concept", "in", "male,man"),
        "code-unknown",
    ),
    case("a flag is filtered by true or false", filtering("inactive", "=", "no"), "definition"),
    case(
        "a value set's system is not an OID",
        including(system="urn:oid:2.16.840.1.113883.4.642.4.2"),
        "code-system",
    ),
    case("a map may have known codes", mapping("male", sourceUri=GENDERS)),
    case("a map's codes exist", mapping("man"), "code-unknown"),
    case("a map's scope is a value set", mapping("male", sourceUri=GENDER), "definition"),
    case("a search may name an element", search("Patient.gender")),
    case(
        "or one for each of its types",
        search("Patient.gender | Person.gender", ("Patient", "Person")),
    ),
    case("a search's element exists", search("Patient.sex"), "expression"),
    case("a search is of its own type", search("Person.gender"), "expression"),
    case("a composite search has parts", search("Patient", type="composite"), "definition"),
    case(
        "a derived search keeps its type",
        search(
            "Patient.name",
            type="string",
            derivedFrom="http://hl7.org/fhir/SearchParameter/individual-gender",
        ),
        "definition",
    ),
    case("a server may offer a search", serving("token")),
    case("a server's search has its definition's type", serving("string"), "definition"),
    case("an operation may agree with its profile", operation()),
    case("an operation has its profile's counts", operation(min=0), "definition"),
    case("an operation has its profile's types", operation(type="integer"), "definition"),
    case("a profile may narrow its base", constraining(element("Patient.name", min=1, max="1"))),
    case(
        "a profile names real elements", constraining(element("Patient.names", min=1)), "definition"
    ),
    case(
        "a profile does not raise a maximum",
        constraining(element("Patient.gender", max="2")),
        "definition",
    ),
    case(
        "a profile does not lower a minimum",
        constraining(element("Observation.code", min=0)),
        "definition",
    ),
    case(
        "a profile adds no type",
        constraining(element("Patient.deceased[x]", type=types("string"))),
        "definition",
    ),
    case(
        "a profile adds no target",
        constraining(
            element(
                "Patient.managingOrganization", type=types("Reference", targetProfile=[R4 + "Goal"])
            )
        ),
        "definition",
    ),
    case(
        "a profile does not loosen a binding",
        constraining(
            element("Patient.gender", binding={"strength": "example", "valueSet": GENDERS})
        ),
        "definition",
    ),
    case(
        "a binding names a value set",
        constraining(
            element("Patient.maritalStatus", binding={"strength": "required", "valueSet": GENDER})
        ),
        "definition",
    ),
    case(
        "a fixed value has the element's type",
        constraining(element("Patient.active", fixedString="a")),
        "definition",
    ),
    case(
        "only text has a length",
        constraining(element("Patient.active", type=types("boolean"), maxLength=1)),
        "definition",
    ),
    case(
        "only a list is sliced",
        constraining(sliced("Patient.maritalStatus", "value:text")),
        "definition",
    ),
    case(
        "a discriminator names an element",
        finished(sliced("Patient.name", "value:uses")),
        "expression",
    ),
    case(
        "an invariant names elements",
        finished(element("Patient", constraint=invariant("a-1", "names.exists()"))),
        "expression",
    ),
    case(
        "an invariant may read the resource",
        constraining(
            element(
                "Patient.name", constraint=invariant("a-1", "%resource.active or family.exists()")
            )
        ),
    ),
    case(
        "a type's profile is of that type",
        constraining(
            element("Patient.name", type=types("HumanName", profile=[R4 + "SimpleQuantity"]))
        ),
        "definition",
    ),
    case(
        "a profile has its base's type",
        constraining(element("Patient.name", min=1), baseDefinition=R4 + "Person"),
        "definition",
    ),
    case(
        "a profile has its base's kind",
        constraining(element("Patient.name", min=1), kind="complex-type"),
        "definition",
    ),
    case(
        "a differential is in order",
        constraining(element("Patient.gender", min=1), element("Patient.name", min=1)),
        "definition",
    ),
    case(
        "a slice follows its slicing", constraining(element("Patient.name:a", min=1)), "definition"
    ),
    case(
        "a profile keeps mustSupport",
        constraining(
            element("Observation.status", mustSupport=False), baseDefinition=R4 + "vitalsigns"
        ),
        "definition",
    ),
    case(
        "a profile does not swap in a derived type",
        constraining(element("Observation.value[x]", type=types("Age"))),
        "definition",
    ),
    case(
        "a profile adds no code",
        constraining(
            element("Observation.status", binding={"strength": "required", "valueSet": GENDERS})
        ),
        "definition",
    ),
    case(
        "a key names one invariant",
        constraining(
            element("Patient", constraint=invariant("a-1", "true")),
            element("Patient.name", constraint=invariant("a-1", "false")),
        ),
        "definition",
    ),
    case(
        "a draft's invariant draws only a warning",
        constraining(element("Patient", constraint=invariant("a-1", "names.exists()"))),
        warning="expression",
    ),
    case(
        "a context's invariant names elements",
        {**defining(), "contextInvariant": ["names.exists()"]},
        "definition",
    ),
    case(
        "a dependency is a guide",
        named(
            "ImplementationGuide", packageId="a.b", fhirVersion=["4.0.1"], dependsOn=[{"uri": BASE}]
        ),
        "definition",
    ),
    case("an extension may be defined", defining("Patient.contact.name")),
    case("an extension's context exists", defining("Patient.names"), "definition"),
    case("an extension fixes its own URL", defining(url=BASE + "other"), "definition"),
    case(
        "an item may depend on another",
        asking({"linkId": "a"}, {"linkId": "b", "enableWhen": when("a")}),
    ),
    case("the other exists", asking({"linkId": "b", "enableWhen": when("a")}), "questionnaire"),
    case(
        "the other is not itself", asking({"linkId": "a", "enableWhen": when("a")}), "questionnaire"
    ),
    case(
        "two conditions say how they combine",
        asking({"linkId": "a"}, {"linkId": "b", "enableWhen": when("a", "a")}),
        "que-12",
    ),
    case(
        "a derived item may be stricter",
        asking({"linkId": "a", "maxLength": 3}, **DERIVED),
        unlike_hl7="It lacks the extension, which is later than R4.",
    ),
    case(
        "a derived item may not be looser",
        asking({"linkId": "a", "maxLength": 9}, **DERIVED),
        "questionnaire",
    ),
    case("a transform may read its input", transforming()),
    case("a transform's variable exists", transforming(context="other"), "definition"),
    case("a transform's element exists", transforming(element="names"), "definition"),
    case(
        "a transform's group exists",
        transforming(dependent=[{"name": "other", "variable": ["v"]}]),
        "definition",
    ),
    case("a value set imports value sets", including(valueSet=[GENDER]), "definition"),
    case(
        "an outside system has its own filters",
        including(
            system="http://snomed.info/sct",
            filter=[{"property": "concept", "op": "=", "value": "1"}],
        ),
        "definition",
    ),
    case(
        "a profile narrows inside a data type too",
        constraining(element("Patient.name.family", max="2")),
        "definition",
    ),
    case(
        "a target derives from the base's",
        lipids(
            element(
                "DiagnosticReport.result:Cholesterol",
                type=types("Reference", targetProfile=[R4 + "bp"]),
            )
        ),
        "definition",
    ),
    case(
        "closed slicing takes no new slice",
        lipids(element("DiagnosticReport.result:more")),
        "definition",
    ),
    case(
        "nor is it opened again",
        lipids(sliced("DiagnosticReport.result", "value:resolve().code", ordered=True)),
        "definition",
    ),
    case(
        "discriminators are kept",
        lipids(sliced("DiagnosticReport.result", "value:display", rules="closed", ordered=True)),
        "definition",
    ),
    case(
        "inherited slices keep their order",
        lipids(
            element("DiagnosticReport.result:Triglyceride"),
            element("DiagnosticReport.result:Cholesterol"),
        ),
        "definition",
    ),
    case(
        "an element comes before its children",
        constraining(element("Patient.name.family"), element("Patient.name")),
        "definition",
    ),
    case(
        "a choice's slice is named for its type",
        constraining(
            sliced("Patient.deceased[x]", "type:$this"),
            element("Patient.deceased[x]:flag", type=types("boolean")),
        ),
        "definition",
    ),
    case(
        "a key is not one that the base has elsewhere",
        constraining(element("Patient", constraint=invariant("pat-1", "true"))),
        "definition",
    ),
]
