"""What a profile can say of an element, slices aside."""

from tests.fhir.validation.scenarios.making import (
    ABSENT,
    BASE,
    LOINC,
    R4,
    case,
    collection,
    concept,
    element,
    invariant,
    observation,
    organization,
    patient,
    profile,
    quantity,
    to,
    types,
    urn,
)


def valued(name, code, **content):
    return profile(name, element("Observation.value[x]", type=types(code), **content))


def limit(name, **value):
    return [{"url": R4 + name, **value}]


NAMED = profile("named", element("Patient.name", min=1))
TWO_NAMES = profile("two-names", element("Patient.name", min=2, max="3"), baseDefinition=NAMED)
NO_PHOTO = profile("no-photo", element("Patient.photo", max="0"))
FAMILY = profile("family", element("Patient.name.family", min=1, maxLength=5))
FEMALE = profile("female", element("Patient.gender", fixedCode="female"))
FIXED = profile("fixed", element("Observation.code", fixedCodeableConcept=concept(LOINC, "1-8")))
PATTERN = profile(
    "pattern", element("Observation.code", patternCodeableConcept=concept(LOINC, "1-8"))
)
LINES = profile("lines", element("Patient.address", patternAddress={"line": ["a", "b"]}))
TEXT_ONLY = valued("text-only", "string")
WHOLE = valued("whole", "integer", minValueInteger=1, maxValueInteger=5)
MASS = valued("mass", "Quantity", minValueQuantity=quantity(1), maxValueQuantity=quantity(10))
RECENT = valued("recent", "dateTime", minValueDateTime="2030-01-01")
DAYTIME = valued("daytime", "time", maxValueTime="18:00:00")
ROUNDED = valued("rounded", "Quantity", extension=limit("maxDecimalPlaces", valueInteger=1))
LONG = valued("long", "string", extension=limit("minLength", valueInteger=3))
DIGITS = valued("digits", "string", extension=limit("regex", valueString="[0-9]+"))
YOUNG = profile("young", element("Patient.birthDate", minValueQuantity=quantity(150, "a")))
SMALL = profile("small", element("Patient.photo", extension=limit("maxSize", valueDecimal=2)))
VALUED = profile("valued", element("Patient.birthDate.value", min=1))
MRN = profile("mrn", element("Identifier.system", min=1, fixedUri=BASE + "mrn"))
TYPED = profile("typed", element("Identifier.type", min=1))
WITH_MRN = profile(
    "with-mrn", element("Patient.identifier", type=types("Identifier", profile=[MRN]))
)
EITHER = profile(
    "either", element("Patient.identifier", type=types("Identifier", profile=[MRN, TYPED]))
)
OF_NAMED = profile(
    "of-named", element("Observation.subject", type=types("Reference", targetProfile=[NAMED]))
)
INSIDE = profile(
    "inside",
    element(
        "Observation.subject",
        type=types("Reference", targetProfile=[R4 + "Patient"], aggregation=["contained"]),
    ),
)
PEOPLE = profile("people", element("Bundle.entry.resource", type=types("Patient", profile=[NAMED])))
LOOP = BASE + "StructureDefinition/loop"
profile("loop", element("Patient.link.other", type=types("Reference", targetProfile=[LOOP])))
RULED = profile(
    "ruled",
    element("Patient.name", constraint=invariant("nam-1", "family.exists() or %resource.active")),
)
ON_DATE = profile(
    "on-date", element("Patient.birthDate", constraint=invariant("dob-1", "$this > @2000-01-01"))
)
ADVISED = profile(
    "advised", element("Patient", constraint=invariant("pat-9", "name.exists()", "warning"))
)
RESOLVING = profile(
    "resolving", element("Observation", constraint=invariant("sub-1", "subject.resolve().active"))
)
CONFORMING = profile(
    "conforming",
    element("Bundle", constraint=invariant("ent-1", f"entry.resource.all(conformsTo('{NAMED}'))")),
)
GENDERS = "http://hl7.org/fhir/ValueSet/administrative-gender"
MEMBER = profile(
    "member", element("Observation", constraint=invariant("val-1", f"value.memberOf('{GENDERS}')"))
)
SAME_KEY = profile("same-key", element("Task", constraint=invariant("inv-1", "note.exists()")))
BROKEN = profile("broken", element("Patient", constraint=invariant("bad-1", "name.nonesuch()")))
IMPOSING = profile(
    "imposing",
    element("Patient.active", min=1),
    extension=limit("structuredefinition-imposeProfile", valueCanonical=NAMED),
)
ITEMS = profile("items", element("Questionnaire.item.text", min=1))
NAME = {"family": "Test"}


def of(subject):
    return observation(contained=[{**subject, "id": "p"}], subject=to("#p"))


def claiming(url, resource):
    return {**resource, "meta": {"profile": [url]}}


def linked(number):
    return claiming(LOOP, patient(link=[{"other": to(urn(number)), "type": "seealso"}]))


OF_UNKNOWN = profile(
    "of-unknown",
    element("Observation.subject", type=types("Reference", targetProfile=[BASE + "absent"])),
)
BEST_PRACTICE = {"extension": limit("elementdefinition-bestpractice", valueBoolean=True)}
BEST = profile(
    "best", element("Patient", constraint=[invariant("best-1", "name.exists()")[0] | BEST_PRACTICE])
)
SINCE_JUNE = valued("since-june", "dateTime", minValueDateTime="2030-06")
ACTIVE = profile("always-active", element("Patient.active", fixedBoolean=True))

SCENARIOS = [
    case("a profile may require an element", patient(), "required", profile=NAMED),
    case("or several", patient(name=[NAME]), "required", profile=TWO_NAMES),
    case("or few", patient(name=[NAME] * 4), "too-many", profile=TWO_NAMES),
    case("or none", patient(photo=[{"title": "a"}]), "too-many", profile=NO_PHOTO),
    case(
        "a base and its derived profile report a fault once",
        claiming(NAMED, patient()),
        "required",
        profile=TWO_NAMES,
    ),
    case(
        "a profile reaches into a data type",
        patient(name=[{"text": "a"}]),
        "required",
        profile=FAMILY,
    ),
    case("a profile is for its own type", observation(), "profile-type", profile=NAMED),
    case("so is a claimed one", claiming(R4 + "Basic", patient()), "profile-type"),
    case("a claimed profile is applied", claiming(NAMED, patient()), "required"),
    case("an entry's claim is applied", collection(claiming(NAMED, patient())), "required"),
    case("a contained resource's claim is applied", of(claiming(NAMED, patient())), "required"),
    case(
        "an unknown claim is no error",
        claiming(BASE + "other", patient()),
        warning="profile-unknown",
    ),
    case("an imposed profile is applied", patient(active=True), "required", profile=IMPOSING),
    case("a fixed code is that code", patient(gender="male"), "fixed", profile=FEMALE),
    case(
        "a fixed code has no extension",
        patient(gender="female", _gender=ABSENT),
        "fixed",
        profile=FEMALE,
    ),
    case("a fixed element may be absent", patient(), profile=FEMALE),
    case(
        "a fixed concept has nothing more",
        observation(code=concept(LOINC, "1-8", display="a")),
        "fixed",
        profile=FIXED,
    ),
    case(
        "a pattern may have more",
        observation(
            code={
                "coding": [{"system": BASE, "code": "a"}, {"system": LOINC, "code": "1-8"}],
                "text": "a",
            }
        ),
        profile=PATTERN,
    ),
    case(
        "a pattern's parts are in one item",
        observation(
            code={"coding": [{"system": BASE, "code": "1-8"}, {"system": LOINC, "code": "2-6"}]}
        ),
        "pattern",
        profile=PATTERN,
    ),
    case(
        "a pattern's list is all there",
        patient(address=[{"line": ["a"]}]),
        "pattern",
        profile=LINES,
    ),
    case("a choice may be narrowed", observation(valueInteger=1), "type", profile=TEXT_ONLY),
    case("a length is limited", patient(name=[{"family": "Synthetic"}]), "size", profile=FAMILY),
    case("a length has a floor", observation(valueString="ab"), "size", profile=LONG),
    case(
        "decimal places are limited",
        observation(valueQuantity=quantity(1.25)),
        "size",
        profile=ROUNDED,
    ),
    case(
        "bytes are limited",
        patient(photo=[{"contentType": "text/plain", "data": "YWJj"}]),
        "size",
        profile=SMALL,
    ),
    case("an expression may match", observation(valueString="12"), profile=DIGITS),
    case(
        "an expression matches the whole", observation(valueString="12a"), "regex", profile=DIGITS
    ),
    case("a limit is itself allowed", observation(valueInteger=5), profile=WHOLE),
    case("a number has a ceiling", observation(valueInteger=6), "range", profile=WHOLE),
    case("a number has a floor", observation(valueInteger=0), "range", profile=WHOLE),
    case(
        "a quantity has a ceiling", observation(valueQuantity=quantity(11)), "range", profile=MASS
    ),
    case("in other units too", observation(valueQuantity=quantity(1, "g")), "range", profile=MASS),
    case(
        "a unit of another kind is not within it",
        observation(valueQuantity=quantity(5, "m")),
        "range",
        profile=MASS,
    ),
    case(
        "a date has a floor",
        observation(valueDateTime="2029-06-01T10:00:00Z"),
        "range",
        profile=RECENT,
    ),
    case("a time has a ceiling", observation(valueTime="19:00:00"), "range", profile=DAYTIME),
    case("a date may be within a time of now", patient(birthDate="2020-01-01"), profile=YOUNG),
    case("or too long ago", patient(birthDate="1850-01-01"), "range", profile=YOUNG),
    case(
        "a primitive's value may be required",
        patient(_birthDate=ABSENT),
        "required",
        profile=VALUED,
    ),
    case(
        "and be there",
        patient(birthDate="2000", _birthDate=ABSENT),
        profile=VALUED,
        unlike_hl7="It never counts the value of a primitive.",
    ),
    case(
        "a data type's profile is applied",
        patient(identifier=[{"value": "1"}]),
        "required",
        profile=WITH_MRN,
    ),
    case("one of several will do", patient(identifier=[{"type": {"text": "a"}}]), profile=EITHER),
    case(
        "none of several will not", patient(identifier=[{"value": "1"}]), "profile", profile=EITHER
    ),
    case("a target may conform", of(patient(name=[NAME])), profile=OF_NAMED),
    case("a target must conform", of(patient()), "reference-profile", profile=OF_NAMED),
    case(
        "a target's own fault is not the reference's too",
        of(patient(name=[NAME], gender="x")),
        "binding",
        profile=OF_NAMED,
    ),
    case(
        "a target profile gives the type",
        observation(subject=to("Group/1")),
        "reference-type",
        profile=OF_NAMED,
    ),
    case("targets may form a loop", collection(linked(1), linked(0))),
    case(
        "a target may have to be contained",
        observation(subject=to("Patient/1")),
        "reference-aggregation",
        profile=INSIDE,
    ),
    case("an entry's type may be narrowed", collection(organization()), "type", profile=PEOPLE),
    case("an entry's profile is applied", collection(patient()), "required", profile=PEOPLE),
    case(
        "an invariant sees the resource", patient(active=True, name=[{"text": "a"}]), profile=RULED
    ),
    case(
        "an invariant with no answer is breached",
        patient(name=[{"text": "a"}]),
        "nam-1",
        profile=RULED,
    ),
    case(
        "an invariant may be on a primitive",
        patient(birthDate="1999-01-01"),
        "dob-1",
        profile=ON_DATE,
    ),
    case("a warning is no error", patient(), warning="pat-9", profile=ADVISED),
    case(
        "an invariant may share a key with R4's",
        {"resourceType": "Task", "status": "draft", "intent": "plan"},
        "inv-1",
        profile=SAME_KEY,
        unlike_hl7="Its snapshot keeps only R4's.",
    ),
    case("an invariant resolves a reference", of(patient(active=True)), profile=RESOLVING),
    case("an invariant asks about a profile", collection(patient()), "ent-1", profile=CONFORMING),
    case(
        "an invariant asks about a value set",
        observation(valueString="man"),
        "val-1",
        profile=MEMBER,
    ),
    case("an invariant that cannot run does not pass", patient(), "invariant", profile=BROKEN),
    case(
        "a rule on an item is not on the items inside it",
        {
            "resourceType": "Questionnaire",
            "status": "draft",
            "item": [
                {
                    "linkId": "a",
                    "type": "group",
                    "text": "a",
                    "item": [{"linkId": "b", "type": "string"}],
                }
            ],
        },
        profile=ITEMS,
    ),
    case(
        "a vague date may be below the floor",
        observation(valueDateTime="2030"),
        "range",
        profile=SINCE_JUNE,
    ),
    case(
        "a fixed value is not absent with a reason",
        patient(_active=ABSENT),
        "required",
        profile=ACTIVE,
        unlike_hl7="It compares only a value that is there, though R4 wants an exact match.",
    ),
    case(
        "a target profile that is not loaded is said",
        observation(subject=to("Group/1")),
        warning="unchecked",
        profile=OF_UNKNOWN,
    ),
    case("best practice is no error", patient(), warning="best-1", profile=BEST),
]
