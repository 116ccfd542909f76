"""Extensions and their contexts."""

from tests.fhir.validation.scenarios.making import (
    ABSENT,
    BASE,
    R4,
    case,
    element,
    extension,
    observation,
    patient,
    profile,
    to,
    types,
)

TEXT = element("Extension.value[x]", min=1, type=types("string"))
ANYWHERE = extension("anywhere", TEXT)
ON_NAME = extension("on-name", TEXT, context=("element", "Patient.name.family"))
ON_VALUE = extension("on-value", TEXT, context=("element", "Observation.value[x]"))
ON_RESOURCE = extension("on-resource", TEXT, context=("element", "DomainResource"))
ON_ITEM = extension("on-item", TEXT, context=("element", "Questionnaire.item"))
ON_HOME = extension("on-home", TEXT, context=("fhirpath", "Patient.address.where(use = 'home')"))
ON_EXTENSION = extension("on-extension", TEXT, context=("extension", ANYWHERE))
IF_ACTIVE = extension(
    "if-active", TEXT, context=("element", "Patient"), contextInvariant=["active = true"]
)
MODIFIER = extension(
    "modifier", element("Extension", isModifier=True, isModifierReason="Negates"), TEXT
)
PAIR = extension(
    "pair",
    element("Extension.extension:left", min=1, max="1"),
    element("Extension.extension:left.url", fixedUri="left"),
    element("Extension.extension:left.value[x]", type=types("integer")),
    element("Extension.value[x]", max="0"),
)
NEEDS_PAIR = profile(
    "needs-pair",
    element("Patient.extension:pair", min=1, max="1", type=types("Extension", profile=[PAIR])),
)
LEFT = {"url": "left", "valueInteger": 1}
FROM_R5 = "http://hl7.org/fhir/5.0/StructureDefinition/extension-"


def with_(url, **value):
    return {"extension": [{"url": url, **(value or {"valueString": "a"})}]}


def nested_item(**content):
    inner = {"linkId": "b", "type": "string", **content}
    outer = {"linkId": "a", "type": "group", "item": [inner]}
    return {"resourceType": "Questionnaire", "status": "draft", "item": [outer]}


SCENARIOS = [
    case("a defined extension is accepted", patient(**with_(ANYWHERE))),
    case("an unknown one is not", patient(**with_(BASE + "other")), "extension-unknown"),
    case(
        "a look-alike of DICOM's host is unknown too",
        patient(**with_("https://cinema.org/a")),
        "extension-unknown",
        unlike_hl7="It accepts any URL that has nema.org in it.",
    ),
    case("a profile is no extension", patient(**with_(R4 + "Patient")), "extension-unknown"),
    case("an extension has a URL", patient(extension=[{"valueString": "a"}]), "required"),
    case(
        "its URL has a value", patient(extension=[{"_url": ABSENT, "valueString": "a"}]), "required"
    ),
    case("its URL is absolute", patient(**with_("anywhere")), "extension-url"),
    case("its URL has no version", patient(**with_(ANYWHERE + "|1")), "extension-url"),
    case("its value is of its type", patient(**with_(ANYWHERE, valueCode="a")), "type"),
    case(
        "its value is bound",
        patient(_birthDate=with_(R4 + "data-absent-reason", valueCode="a")),
        "binding",
    ),
    case("a context may be a full path", patient(name=[{"_family": with_(ON_NAME)}])),
    case(
        "the same type elsewhere is not that path",
        patient(
            name=[{"_family": with_(ON_NAME)}], contact=[{"name": {"_family": with_(ON_NAME)}}]
        ),
        "extension-context",
    ),
    case("a context may be a choice", observation(valueQuantity=with_(ON_VALUE))),
    case("a context may be an ancestor type", patient(**with_(ON_RESOURCE))),
    case(
        "a resource's context is not its elements'",
        patient(name=[with_(ON_RESOURCE)]),
        "extension-context",
    ),
    case("a context covers an element that repeats its parent", nested_item(**with_(ON_ITEM))),
    case("a context may be an expression", patient(address=[{"use": "home", **with_(ON_HOME)}])),
    case(
        "the expression selects the very element",
        patient(address=[{"use": "home"}, {"use": "work", **with_(ON_HOME)}]),
        "extension-context",
    ),
    case(
        "a context may be an extension's value",
        patient(**with_(ANYWHERE, valueString="a", _valueString=with_(ON_EXTENSION))),
    ),
    case("and nothing else", patient(**with_(ON_EXTENSION)), "extension-context"),
    case("a context's invariant may hold", patient(active=True, **with_(IF_ACTIVE))),
    case(
        "a context's invariant must hold",
        patient(active=False, **with_(IF_ACTIVE)),
        "extension-context",
    ),
    case(
        "a resource's id is not extended", patient(id="a", _id=with_(ANYWHERE)), "extension-context"
    ),
    case(
        "a modifier goes with the modifiers",
        patient(modifierExtension=with_(MODIFIER)["extension"]),
    ),
    case("and not with the rest", patient(**with_(MODIFIER)), "extension-modifier"),
    case(
        "nor the rest with them",
        patient(modifierExtension=with_(ANYWHERE)["extension"]),
        "extension-modifier",
    ),
    case("a complex extension has its parts", patient(**with_(PAIR, extension=[LEFT]))),
    case("a part is of its type", patient(**with_(PAIR, **with_("left"))), "type"),
    case(
        "a part is defined",
        patient(**with_(PAIR, extension=[LEFT, {**LEFT, "url": "right"}])),
        "extension-unknown",
    ),
    case("a part is counted", patient(**with_(PAIR, extension=[LEFT, LEFT])), "too-many"),
    case(
        "parts exclude a value",
        patient(**with_(PAIR, extension=[LEFT], valueString="a")),
        "ext-1",
        "too-many",
    ),
    case(
        "a profile may require an extension",
        patient(**with_(ANYWHERE)),
        "required",
        profile=NEEDS_PAIR,
    ),
    case(
        "a fault in a required extension is reported once",
        patient(**with_(PAIR, **with_("left"))),
        "type",
        profile=NEEDS_PAIR,
    ),
    case(
        "an element of R5 may come as an extension",
        observation(
            **with_(FROM_R5 + "Observation.bodyStructure", valueReference=to("BodyStructure/1"))
        ),
    ),
    case("if R5 has it", observation(**with_(FROM_R5 + "Observation.colour")), "extension-unknown"),
    case("and with its type", observation(**with_(FROM_R5 + "Observation.bodyStructure")), "type"),
]
