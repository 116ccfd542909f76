"""QuestionnaireResponses, each against a Questionnaire of its own."""

from decimal import Decimal
from itertools import count

from tests.fhir.validation.scenarios.making import BASE, R4, UCUM, case, define, patient, quantity

SDC = "http://hl7.org/fhir/uv/sdc/StructureDefinition/sdc-questionnaire-"
GENDER = "http://hl7.org/fhir/administrative-gender"
GENDERS = "http://hl7.org/fhir/ValueSet/administrative-gender"
MALE, FEMALE = ({"system": GENDER, "code": code} for code in ("male", "female"))
EXCLUSIVE_LIMIT = "It takes the limit itself to be over the limit."
NUMBERS = count()


def filled(questions, *items, status="completed", form=None, **more):
    url = define("Questionnaire", f"form-{next(NUMBERS)}", item=questions, **form or {})
    content = {"questionnaire": url, "status": status, **more}
    return {
        "resourceType": "QuestionnaireResponse",
        **content,
        **({"item": items} if items else {}),
    }


def ask(link_id, kind, *extensions, **more):
    stated = {"extension": list(extensions)} if extensions else {}
    return {"linkId": link_id, "type": kind, **stated, **more}


def limit(name, base=R4, **value):
    return {"url": base + name, **value}


def said(link_id, *answers, **more):
    return {"linkId": link_id, **({"answer": answers} if answers else {}), **more}


def one(kind, *extensions, **answer):
    """One question and its answer. Keys that do not begin with `value` belong to the question."""
    about = {key: answer.pop(key) for key in list(answer) if not key.startswith("value")}
    return filled([ask("a", kind, *extensions, **about)], said("a", answer))


def when(operator, question="a", **answer):
    return {"question": question, "operator": operator, **answer}


def dependent(kind, answer, *conditions, required=False, **more):
    """`b` depends on `a`. It is left out if it is required, and is otherwise answered."""
    second = ask("b", "string", enableWhen=conditions, required=required, **more)
    items = [said("a", answer)] if answer else []
    return filled([ask("a", kind), second], *items, *([] if required else [said("b", WORDS)]))


WORDS, YES, NO = {"valueString": "words"}, {"valueBoolean": True}, {"valueBoolean": False}
TWO = [ask("a", "string"), ask("b", "string")]
GROUP = [ask("g", "group", item=[ask("a", "string", required=True)])]
NESTED = [ask("a", "boolean", item=[ask("b", "string", required=True)])]
IF_YES = ask("b", "string", enableWhen=[when("=", answerBoolean=True)])
ROWS = [ask("g", "group", repeats=True, item=[ask("a", "boolean"), IF_YES])]
OPTIONS = [{"valueCoding": MALE}, {"valueCoding": FEMALE}]
ONLY = {
    "valueCoding": MALE,
    "extension": [limit("questionnaire-optionExclusive", valueBoolean=True)],
}
LOCAL = {
    "resourceType": "ValueSet",
    "id": "local",
    "status": "active",
    "compose": {"include": [{"system": GENDER, "concept": [{"code": "male"}]}]},
}
OWN = {
    "resourceType": "CodeSystem",
    "id": "own",
    "url": BASE + "own",
    "status": "active",
    "content": "complete",
    "concept": [{"code": "a"}],
}
AT_LEAST_2_KG = limit("minQuantity", SDC, valueQuantity=quantity(2, "kg"))
AT_MOST_2_KG = limit("maxQuantity", SDC, valueQuantity=quantity(2, "kg"))
IN_KG = limit("questionnaire-unitOption", valueCoding={"system": UCUM, "code": "kg"})
WEIGHTS = limit(
    "questionnaire-unitValueSet", valueCanonical="http://hl7.org/fhir/ValueSet/ucum-bodyweight"
)
OF_PATIENT = limit("questionnaire-referenceResource", valueCode="Patient")
IMAGE = {"contentType": "image/png", "data": "AAAA"}
THRICE = limit("questionnaire-maxOccurs", valueInteger=3)
TWICE = limit("questionnaire-minOccurs", valueInteger=2)
EXPRESSION = {
    "language": "text/fhirpath",
    "expression": "%resource.item.where(linkId = 'a').answer.value = true",
}
BY_EXPRESSION = [
    ask("a", "boolean"),
    ask("b", "string", limit("enableWhenExpression", SDC, valueExpression=EXPRESSION)),
]
SAMPLES = {
    "boolean": YES,
    "decimal": {"valueDecimal": Decimal("1.5")},
    "integer": {"valueInteger": 1},
    "date": {"valueDate": "2030-01-31"},
    "dateTime": {"valueDateTime": "2030-01-31T09:30:00Z"},
    "time": {"valueTime": "09:30:00"},
    "string": WORDS,
    "text": WORDS,
    "url": {"valueUri": "https://clinic.test/"},
    "attachment": {"valueAttachment": IMAGE},
    "reference": {"valueReference": {"reference": "Patient/1"}},
    "quantity": {"valueQuantity": quantity(1)},
    "choice": {"valueCoding": MALE},
    "open-choice": WORDS,
}
# For each type: a least value, a greatest, one below, one between and one above.
RANGES = {
    "Integer": (2, 4, 1, 3, 5),
    "Decimal": tuple(map(Decimal, ("1.5", "2.5", "1.49", "1.50", "2.51"))),
    "Date": ("2030-01-01", "2030-12-31", "2029-12-31", "2030-12-31", "2031-01-01"),
    "DateTime": (
        "2030-01-01T10:00:00Z",
        "2030-01-01T12:00:00Z",
        "2030-01-01T10:30:00+01:00",
        "2030-01-01T12:30:00+01:00",
        "2030-01-01T11:30:00-01:00",
    ),
    "Time": ("08:00:00", "17:00:00", "07:59:59", "08:00:00", "17:00:01"),
}


def ranged(suffix, least, most, below, between, above):
    key, kind = "value" + suffix, suffix[0].lower() + suffix[1:]
    limits = limit("minValue", **{key: least}), limit("maxValue", **{key: most})
    yield case(f"a {kind} may be within its limits", one(kind, *limits, **{key: between}))
    yield case(f"a {kind} is not too low", one(kind, *limits, **{key: below}), "range")
    yield case(f"a {kind} is not too high", one(kind, *limits, **{key: above}), "range")


def contained(answer):
    question = ask("a", "choice", answerValueSet="#local")
    form = {"resourceType": "Questionnaire", "id": "form", "status": "active", "item": [question]}
    content = {"contained": [form, LOCAL], "questionnaire": "#form", "status": "completed"}
    return {"resourceType": "QuestionnaireResponse", **content, "item": [said("a", answer)]}


ITEMS = [
    case("a response may leave out what is optional", filled(TWO, said("b", WORDS))),
    case("an item is in the form", filled(TWO, said("c", WORDS)), "answer-item"),
    case("items keep their order", filled(TWO, said("b", WORDS), said("a", WORDS)), "answer-item"),
    case("an item stays in its group", filled(GROUP, said("a", WORDS)), "answer-item"),
    case("an item keeps its text", filled(TWO, said("a", WORDS, text="Other")), "answer-item"),
    case(
        "a group has no answer",
        filled([ask("g", "group", item=TWO)], said("g", WORDS)),
        "answer-item",
    ),
    case("a display has no answer", one("display", **WORDS), "answer-item"),
    case(
        "an answer may hold items", filled(NESTED, said("a", {**YES, "item": [said("b", WORDS)]}))
    ),
    case(
        "a question holds its items in its answer",
        filled(NESTED, said("a", item=[said("b", WORDS)])),
        "answer-item",
    ),
    case("an answer has its required items", filled(NESTED, said("a", YES)), "answer-required"),
    case("a required item is there", filled(GROUP[0]["item"]), "answer-required"),
    case("a required item is answered", filled(GROUP[0]["item"], said("a")), "answer-required"),
    case("a group that is left out requires nothing", filled(GROUP)),
    case("a group has its required items", filled(GROUP, said("g")), "answer-required"),
    case(
        "a required group has items",
        filled([ask("g", "group", required=True, item=TWO)], said("g")),
        "answer-required",
    ),
    case(
        "an unfinished response may lack answers",
        filled(GROUP[0]["item"], status="in-progress"),
        warning="answer-required",
    ),
    case("an answer does not repeat", filled(TWO, said("a", WORDS, WORDS)), "answer-count"),
    case("an item does not repeat", filled(TWO, said("a", WORDS), said("a")), "answer-count"),
    case(
        "a group does not repeat",
        filled(GROUP, *[said("g", item=[said("a", WORDS)])] * 2),
        "answer-count",
    ),
    case(
        "answers may repeat",
        filled([ask("a", "string", THRICE, repeats=True)], said("a", WORDS, WORDS)),
    ),
    case(
        "answers may reach maxOccurs",
        filled([ask("a", "string", THRICE, repeats=True)], said("a", *[WORDS] * 3)),
        unlike_hl7=EXCLUSIVE_LIMIT,
    ),
    case(
        "answers keep to maxOccurs",
        filled([ask("a", "string", THRICE, repeats=True)], said("a", *[WORDS] * 4)),
        "answer-count",
    ),
    case(
        "a group keeps to maxOccurs",
        filled([ask("g", "group", THRICE, repeats=True, item=TWO)], *[said("g")] * 4),
        "answer-count",
        unlike_hl7="It counts only answers.",
    ),
    case("answers reach minOccurs", one("string", TWICE, repeats=True, **WORDS), "answer-required"),
    case(
        "a form that is not loaded is named",
        {
            "resourceType": "QuestionnaireResponse",
            "status": "completed",
            "questionnaire": BASE + "x",
        },
        warning="definition-unknown",
    ),
    case(
        "a form should be used in its period",
        filled(TWO, authored="2031-01-01", form={"effectivePeriod": {"end": "2030-01-01"}}),
        warning="range",
    ),
]

VALUES = [
    *(case(f"a {kind} question takes its type", one(kind, **v)) for kind, v in SAMPLES.items()),
    *(
        case(
            f"a {kind} question takes no other type",
            one(kind, **(WORDS if kind == "boolean" else YES)),
            "answer-type",
        )
        for kind in SAMPLES
    ),
    *(each for suffix, values in RANGES.items() for each in ranged(suffix, *values)),
    case("an option may be chosen", one("choice", answerOption=OPTIONS, valueCoding=FEMALE)),
    case(
        "only an option is chosen",
        one("choice", answerOption=OPTIONS[:1], valueCoding=FEMALE),
        "answer-option",
    ),
    case(
        "an option is chosen with its system",
        one("choice", answerOption=OPTIONS, valueCoding={"code": "male"}),
        "answer-option",
    ),
    case("a choice takes no words", one("choice", answerOption=OPTIONS, **WORDS), "answer-option"),
    case("an open choice takes words", one("open-choice", answerOption=OPTIONS, **WORDS)),
    case(
        "an open choice takes no other code",
        one("open-choice", answerOption=OPTIONS[:1], valueCoding=FEMALE),
        "answer-option",
    ),
    case(
        "a time is one of its options",
        one("time", answerOption=[{"valueTime": "09:00:00"}], valueTime="09:30:00"),
        "answer-option",
    ),
    case(
        "a number may be an option",
        one("choice", answerOption=[SAMPLES["integer"]], valueInteger=1),
    ),
    case(
        "an exclusive option stands alone",
        filled(
            [ask("a", "choice", repeats=True, answerOption=[ONLY, OPTIONS[1]])], said("a", *OPTIONS)
        ),
        "answer-option",
    ),
    case(
        "a code may be from the value set", one("choice", answerValueSet=GENDERS, valueCoding=MALE)
    ),
    case(
        "a code of another system is not in the value set",
        one(
            "choice",
            answerValueSet=GENDERS,
            valueCoding={"system": "http://hl7.org/fhir/item-type", "code": "url"},
        ),
        "answer-option",
    ),
    case(
        "a code of an unknown system is not in the value set",
        one(
            "choice", answerValueSet=GENDERS, valueCoding={"system": BASE + "other", "code": "male"}
        ),
        "answer-option",
    ),
    case(
        "a string is a code of its value set",
        one("string", answerValueSet=GENDERS, **WORDS),
        "answer-option",
    ),
    case(
        "words should not stand for a code",
        one("choice", answerValueSet=GENDERS, **WORDS),
        warning="answer-type",
    ),
    case(
        "a value set need not be loaded", one("choice", answerValueSet=BASE + "x", valueCoding=MALE)
    ),
    case(
        "a form may contain its value set",
        filled(
            [ask("a", "choice", answerValueSet="#local")],
            said("a", OPTIONS[1]),
            form={"contained": [LOCAL]},
        ),
        "answer-option",
    ),
    case(
        "a form may contain its code system",
        filled(
            [ask("a", "choice", answerValueSet="#local")],
            said("a", {"valueCoding": {"system": OWN["url"], "code": "b"}}),
            form={"contained": [OWN, {**LOCAL, "compose": {"include": [{"system": OWN["url"]}]}}]},
        ),
        "answer-option",
        unlike_hl7="It does not find the code system.",
    ),
    case("a response may contain its form", contained(OPTIONS[0])),
    case("a contained form is applied", contained(OPTIONS[1]), "answer-option"),
    case("a string keeps to maxLength", one("string", maxLength=4, **WORDS), "size"),
    case(
        "a string reaches minLength",
        one("string", limit("minLength", valueInteger=6), **WORDS),
        "size",
    ),
    case(
        "a text keeps to maxLength",
        one("text", maxLength=4, **WORDS),
        "size",
        unlike_hl7="It checks the length only for the type string.",
    ),
    case(
        "a string matches its regex",
        one("string", limit("regex", valueString="word"), **WORDS),
        "regex",
    ),
    case("a string should be one line", one("string", valueString="a\nb"), warning="answer-type"),
    case(
        "a decimal keeps to its places",
        one("decimal", limit("maxDecimalPlaces", valueInteger=1), valueDecimal=Decimal("1.50")),
        "size",
    ),
    case("a weight is converted", one("quantity", AT_MOST_2_KG, valueQuantity=quantity(1999, "g"))),
    case(
        "a converted weight is not too high",
        one("quantity", AT_MOST_2_KG, valueQuantity=quantity(5, "[lb_av]")),
        "range",
    ),
    case(
        "a converted weight is not too low",
        one("quantity", AT_LEAST_2_KG, valueQuantity=quantity(1999, "g")),
        "range",
    ),
    case(
        "a length is no weight",
        one("quantity", AT_LEAST_2_KG, valueQuantity=quantity(3, "m")),
        "range",
    ),
    case(
        "a unit without a code is not converted",
        one("quantity", AT_LEAST_2_KG, valueQuantity={"value": 3, "unit": "kg"}),
        "range",
    ),
    case("a unit may be an option", one("quantity", IN_KG, valueQuantity=quantity(1, "kg"))),
    case(
        "a unit is an option", one("quantity", IN_KG, valueQuantity=quantity(1, "g")), "answer-unit"
    ),
    case(
        "a unit may be in its value set",
        one("quantity", WEIGHTS, valueQuantity=quantity(1, "g")),
        unlike_hl7="Offline, it refuses every unit.",
    ),
    case(
        "a unit is in its value set",
        one("quantity", WEIGHTS, valueQuantity=quantity(1, "m")),
        "answer-unit",
    ),
    case(
        "an attachment may have an allowed type",
        one("attachment", limit("mimeType", valueCode="image/png"), valueAttachment=IMAGE),
    ),
    case(
        "an attachment has an allowed type",
        one("attachment", limit("mimeType", valueCode="image/gif"), valueAttachment=IMAGE),
        "answer-type",
    ),
    case(
        "an attachment keeps to its size",
        one("attachment", limit("maxSize", valueDecimal=2), valueAttachment=IMAGE),
        "size",
    ),
    case(
        "a reference may be to an allowed type",
        one("reference", OF_PATIENT, **SAMPLES["reference"]),
    ),
    case(
        "a reference is to an allowed type",
        one("reference", OF_PATIENT, valueReference={"reference": "Device/1"}),
        "reference-type",
    ),
    case(
        "a reference is to a resource",
        one("reference", valueReference={"reference": "https://clinic.test/Thing/1"}),
        "reference-type",
    ),
    case(
        "a reference may be to what is contained",
        filled(
            [ask("a", "reference", OF_PATIENT)],
            said("a", {"valueReference": {"reference": "#p"}}),
            contained=[patient(id="p")],
        ),
        unlike_hl7="It fails with an exception.",
    ),
]

IS_YES, EXISTS = when("=", answerBoolean=True), when("exists", answerBoolean=True)
OVER_2, UNDER_4 = when(">", answerInteger=2), when("<", answerInteger=4)
OVER_1_KG = when(">", answerQuantity=quantity(1, "kg"))
CONDITIONS = [
    case("an enabled item may be answered", dependent("boolean", YES, IS_YES)),
    case("a disabled item is not answered", dependent("boolean", NO, IS_YES), "answer-disabled"),
    case("no answer enables nothing", dependent("boolean", None, IS_YES), "answer-disabled"),
    case("a disabled item is not required", dependent("boolean", NO, IS_YES, required=True)),
    case(
        "an enabled item is required",
        dependent("boolean", YES, IS_YES, required=True),
        "answer-required",
    ),
    case("any answer exists", dependent("boolean", NO, EXISTS)),
    case(
        "an item may need no answer",
        dependent("boolean", None, when("exists", answerBoolean=False)),
    ),
    case("a code may enable", dependent("choice", OPTIONS[0], when("=", answerCoding=MALE))),
    case(
        "a code may do without its system",
        dependent("choice", OPTIONS[0], when("=", answerCoding={"code": "male"})),
    ),
    case(
        "a code may disable",
        dependent("choice", OPTIONS[0], when("!=", answerCoding=MALE)),
        "answer-disabled",
    ),
    case(
        "a date may enable", dependent("date", SAMPLES["date"], when("<=", answerDate="2030-01-31"))
    ),
    case(
        "a string may disable",
        dependent("string", WORDS, when("=", answerString="Words")),
        "answer-disabled",
    ),
    case(
        "any condition may do",
        dependent("integer", {"valueInteger": 5}, OVER_2, UNDER_4, enableBehavior="any"),
    ),
    case(
        "all conditions may be needed",
        dependent("integer", {"valueInteger": 5}, OVER_2, UNDER_4, enableBehavior="all"),
        "answer-disabled",
    ),
    case(
        "a condition converts units",
        dependent("quantity", {"valueQuantity": quantity(900, "g")}, OVER_1_KG),
        "answer-disabled",
        unlike_hl7="It compares the numbers, whatever their units.",
    ),
    case(
        "each repetition may enable its own item",
        filled(
            ROWS,
            said("g", item=[said("a", NO)]),
            said("g", item=[said("a", YES), said("b", WORDS)]),
        ),
    ),
    case(
        "one repetition enables nothing in another",
        filled(
            ROWS,
            said("g", item=[said("a", YES)]),
            said("g", item=[said("a", NO), said("b", WORDS)]),
        ),
        "answer-disabled",
    ),
    case(
        "an answer may enable the items in it",
        filled(
            [ask("a", "boolean", item=[IF_YES])], said("a", {**YES, "item": [said("b", WORDS)]})
        ),
    ),
    case(
        "an answer may disable the items in it",
        filled([ask("a", "boolean", item=[IF_YES])], said("a", {**NO, "item": [said("b", WORDS)]})),
        "answer-disabled",
    ),
    case("an expression may enable", filled(BY_EXPRESSION, said("a", YES), said("b", WORDS))),
    case(
        "an expression may disable",
        filled(BY_EXPRESSION, said("a", NO), said("b", WORDS)),
        "answer-disabled",
    ),
]

SCENARIOS = [*ITEMS, *VALUES, *CONDITIONS]
