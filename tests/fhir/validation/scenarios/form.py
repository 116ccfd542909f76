"""The form of JSON, primitives, data types, narrative and R4's own invariants."""

from tests.fhir.validation.scenarios.making import (
    ABSENT,
    LOINC,
    case,
    collection,
    concept,
    observation,
    patient,
    quantity,
    to,
    urn,
)


def narrated(xhtml, **content):
    div = f'<div xmlns="http://www.w3.org/1999/xhtml">{xhtml}</div>'
    return patient(text={"status": "generated", "div": div}, **content)


def named(**name):
    return patient(name=[name])


def identified(system, value="1"):
    return patient(identifier=[{"system": system, "value": value}])


def photo(**attachment):
    return patient(photo=[{"contentType": "text/plain", "data": "aGVsbG8=", **attachment}])


def timed(**repeat):
    return observation(effectiveTiming={"repeat": repeat})


def vital(code, value):
    category = concept("http://terminology.hl7.org/CodeSystem/observation-category", "vital-signs")
    return observation(
        category=[category],
        code=concept(LOINC, code),
        subject=to("Patient/1"),
        effectivePeriod={"start": "2030-01-01"},
        valueQuantity=value,
    )


LAX = "It lets this through, though R4 forbids it."
LABEL = {"system": "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", "code": "R"}

SCENARIOS = [
    case("a resource may be bare", patient()),
    case("a resource names its type", {"id": "a"}, "resource-type"),
    case("the type is one of R4's", {"resourceType": "Patients"}, "resource-type"),
    case(
        "an abstract type is no resource",
        {"resourceType": "DomainResource"},
        "resource-type",
        unlike_hl7=LAX,
    ),
    case("a nested resource names its type", collection({"id": "a"}), "resource-type"),
    case("a misspelt key is unknown", patient(birthdate="2000"), "unknown-element"),
    case("only a primitive has a sibling", patient(_name=[ABSENT]), "unknown-element"),
    case("a sibling has no value", patient(_active={"value": True}), "unknown-element"),
    case("a choice needs its suffix", observation(value=1), "unknown-element"),
    case("a choice has one type", observation(valueString="a", valueBoolean=True), "choice"),
    case("a list is an array", patient(name={"family": "A"}), "json-type"),
    case("a single element is no array", patient(gender=["male"]), "json-type"),
    case("a complex element is an object", patient(maritalStatus="M"), "json-type"),
    case("a primitive is no object", patient(gender={"code": "male"}), "primitive"),
    case("null is not a value", patient(gender=None), "empty"),
    case("null is not an item", patient(name=[None]), "empty"),
    case("an array is not empty", patient(name=[]), "empty"),
    case("nor is an array of primitives", named(family="A", given=[]), "empty", unlike_hl7=LAX),
    case("null lines a value up with its sibling", named(given=["A", None], _given=[None, ABSENT])),
    case("null on both sides is nothing", named(given=["A", None]), "empty"),
    case("an object is not empty", patient(maritalStatus={}), "ele-1"),
    case("an id is not content", patient(maritalStatus={"id": "a"}), warning="ele-1"),
    case("an id is not a primitive's content", patient(_birthDate={"id": "a"}), "ele-1"),
    case("an extension can stand in for a value", patient(_birthDate=ABSENT)),
    case("a required element is missing", {"resourceType": "Basic"}, "required"),
    case(
        "element ids are distinct",
        patient(name=[{"id": "a", "family": "A"}, {"id": "a", "family": "B"}]),
        "duplicate-id",
    ),
    case("an element's id is any string", named(id="a/b c", family="A")),
    case("a resource's id is not", patient(id="a/b"), "primitive"),
    case("a resource's id is short", patient(id="a" * 65), "primitive"),
    case("a boolean is not quoted", patient(active="true"), "primitive"),
    case("a number is not quoted", observation(valueInteger="1"), "primitive"),
    case("true is not a number", observation(valueInteger=True), "primitive"),
    case("an integer is whole", observation(valueInteger=1.0), "primitive"),
    case("an integer has 32 bits", observation(valueInteger=2**31), "primitive"),
    case("a positiveInt is not zero", timed(count=0), "primitive"),
    case("a string is not empty", named(family=""), "primitive"),
    case("a blank string is suspect", named(family=" "), warning="odd-text"),
    case("so is one that reorders text", named(family="a\u202eb"), warning="odd-text"),
    case(
        "a value is not also absent",
        patient(
            birthDate="2000",
            _birthDate={
                "extension": [
                    {
                        "url": "http://hl7.org/fhir/StructureDefinition/data-absent-reason",
                        "valueCode": "unknown",
                    }
                ]
            },
        ),
        warning="absent-value",
    ),
    case(
        "a quantity with a value is not absent",
        observation(valueQuantity={**ABSENT, "value": 70}),
        warning="absent-value",
    ),
    case("an absent quantity may have a unit", observation(valueQuantity={**ABSENT, "unit": "kg"})),
    case(
        "a display does not make a component's code another",
        observation(
            code=concept(LOINC, "2345-7"),
            valueString="a",
            component=[{"code": concept(LOINC, "2345-7", display="Glucose")}],
        ),
        "obs-7",
    ),
    case(
        "a component may have another code",
        observation(
            code=concept(LOINC, "2345-7"),
            valueString="a",
            component=[{"code": concept(LOINC, "2339-0")}],
        ),
    ),
    case("a date is in the calendar", patient(birthDate="2100-02-29"), "primitive"),
    case("a leap day is", patient(birthDate="2000-02-29")),
    case("a date has no trailing newline", patient(birthDate="2000\n"), "primitive"),
    case("a date has ASCII digits", patient(birthDate="\u0662\u0660\u0660\u0660"), "primitive"),
    case("a time of day has a zone", patient(deceasedDateTime="2030-01-01T10:00:00"), "primitive"),
    case("an instant has a time", observation(issued="2030-01-01"), "primitive"),
    case(
        "a time may have a fraction",
        observation(valueTime="10:00:00.5"),
        unlike_hl7="It refuses the fraction that R4 allows.",
    ),
    case("a code has no space at its end", observation(code=concept(LOINC, "1-8 ")), "primitive"),
    case("a URI has no space", patient(implicitRules="https://a.test/b c"), "primitive"),
    case("a UUID is in lower case", identified(urn(1).replace("8000", "800A")), "uri"),
    case("an OID is whole", identified("urn:oid:1.2.3"), "uri"),
    case("an OID is a URN", patient(implicitRules="oid:2.16.840.1"), "uri"),
    case("a canonical URL is absolute", patient(meta={"profile": ["Patient"]}), "canonical"),
    case("a placeholder URL is refused", identified("http://example.org/mrn"), "url-example"),
    case("a URL of HL7's exists", identified("http://hl7.org/fhir/sid/us-sn"), "url-unknown"),
    case("as its naming systems do", identified("http://hl7.org/fhir/sid/us-ssn")),
    case("an identifier's system is absolute", identified("mrn"), "identifier"),
    case(
        "an identifier that is a URI is one", identified("urn:ietf:rfc:3986", "1.2"), "identifier"
    ),
    case(
        "an attachment may state its size and hash",
        photo(size=5, hash="qvTGHdzF6KLavt4PO0gs2a6pQ00="),
    ),
    case("an attachment's size is its data's", photo(size=6), "attachment"),
    case("an attachment's hash is its data's", photo(hash="AAAA"), "attachment"),
    case("an attachment's data is on one line", photo(data="aGVs\nbG8="), "attachment"),
    case("an attachment's data is base64", photo(data="%%%2"), "primitive"),
    case("a label is given once", patient(meta={"security": [LABEL, LABEL]}), "duplicate-label"),
    case("a period runs forward", named(period={"start": "2031", "end": "2030"}), "per-1"),
    case(
        "a period's order must be known", named(period={"start": "2030", "end": "2030-05"}), "per-1"
    ),
    case(
        "a malformed date is not also a breach of an invariant",
        named(period={"start": "soon", "end": "2030"}),
        "primitive",
    ),
    case(
        "a range compares across units",
        observation(valueRange={"low": quantity(1, "g"), "high": quantity(2000)}),
    ),
    case(
        "a range compares like units, coded or not",
        observation(valueRange={"low": {"value": 1, "unit": "mg"}, "high": quantity(2)}),
    ),
    case(
        "a range runs upward",
        observation(valueRange={"low": quantity(3), "high": quantity(2)}),
        "rng-2",
    ),
    case(
        "a range's limit has no comparator",
        observation(valueRange={"low": {**quantity(1), "comparator": "<"}}),
        "too-many",
    ),
    case("an offset may follow several events", timed(offset=5, when=["ACM", "PCV"])),
    case("an offset may not follow a meal itself", timed(offset=5, when=["ACM", "C"]), "tim-9"),
    case(
        "a value excludes a reason for its absence",
        observation(valueString="a", dataAbsentReason={"text": "x"}),
        "obs-6",
    ),
    case("a vital sign may span a period", vital("29463-7", quantity(70, "kg"))),
    case("a vital sign has its profile's units", vital("29463-7", quantity(70, "mL")), "binding"),
    case("a narrative may be a table", narrated("<table><tr><td>a</td></tr></table>")),
    case("a narrative may be an image", narrated('<img src="a.png" alt="a"/>')),
    case("a narrative has content", narrated(" <br/> "), "txt-2"),
    case("a narrative has no script", narrated("<script>a</script>"), "txt-1"),
    case("a narrative has no event", narrated('<p onclick="a">a</p>'), "txt-1"),
    case("a narrative's link is no script", narrated('<a href="javascript:a">a</a>'), "xhtml-link"),
    case("a narrative's link is a URL", narrated('<a href="a b">a</a>'), "xhtml-link"),
    case(
        "a narrative's data is base64",
        narrated('<img src="data:image/png;base64,a"/>'),
        "xhtml-link",
    ),
    case("a narrative is well-formed", narrated("<p>a"), "xhtml"),
    case("a narrative has no HTML entities", narrated("a&nbsp;b"), "xhtml"),
    case("a paragraph holds no list", narrated("<p><ul><li>a</li></ul></p>"), "xhtml"),
    case("an item is in a list", narrated("<li>a</li>"), "xhtml"),
    case("a list holds no bare text", narrated("<ul>a</ul>"), "xhtml"),
    case("a link is not in a link", narrated("<a><b><a>a</a></b></a>"), "xhtml"),
    case(
        "a narrative is XHTML",
        patient(text={"status": "generated", "div": "<div>a</div>"}),
        "xhtml",
    ),
    case("a narrative may link to its anchor", narrated('<a href="#b">a</a><a name="b">b</a>')),
    case("a narrative's link leads somewhere", narrated('<a href="#b">a</a>'), "local-link"),
    case(
        "a narrative may be what uses a contained image",
        narrated(
            '<img src="#b"/>',
            contained=[{"resourceType": "Binary", "id": "b", "contentType": "image/png"}],
        ),
    ),
    case(
        "a canonical URL's scheme is in lower case",
        patient(meta={"profile": ["HTTP://guide.test/a"]}),
        "canonical",
    ),
]
