"""Each kind of slicing."""

from tests.fhir.validation.scenarios.making import (
    BASE,
    LOINC,
    case,
    collection,
    concept,
    element,
    extension,
    observation,
    organization,
    patient,
    profile,
    quantity,
    sliced,
    to,
    types,
)


def by_use(name, *more, **rules):
    return profile(
        name,
        sliced("Patient.telecom", "value:use", **rules),
        element("Patient.telecom:home", min=1, max="1"),
        element("Patient.telecom:home.value", min=1),
        element("Patient.telecom:home.use", fixedCode="home"),
        sliced("Patient.telecom:work", "value:system") if more else element("Patient.telecom:work"),
        element("Patient.telecom:work.use", fixedCode="work"),
        *more,
    )


OPEN, CLOSED = by_use("open"), by_use("closed", rules="closed")
ORDERED, AT_END = by_use("ordered", ordered=True), by_use("at-end", rules="openAtEnd", ordered=True)
RESLICED = by_use(
    "resliced",
    element("Patient.telecom:work/fax", max="1"),
    element("Patient.telecom:work/fax.system", fixedCode="fax"),
    element("Patient.telecom:work/fax.rank", min=1),
)
TWO_KEYS = profile(
    "two-keys",
    sliced("Patient.telecom", "value:system", "value:use"),
    element("Patient.telecom:fax", min=1),
    element("Patient.telecom:fax.system", fixedCode="fax"),
    element("Patient.telecom:fax.use", fixedCode="work"),
)
BY_PATTERN = profile(
    "by-pattern",
    sliced("Observation.category", "pattern:$this"),
    element("Observation.category:a", min=1, patternCodeableConcept=concept(BASE, "a")),
    element("Observation.category:b", patternCodeableConcept=concept(BASE, "b")),
)
IN_PATTERN = profile(
    "in-pattern",
    sliced("Patient.identifier", "value:system"),
    element("Patient.identifier:mrn", min=1, patternIdentifier={"system": BASE}),
)
STATUSES = {"strength": "required", "valueSet": "http://hl7.org/fhir/ValueSet/observation-status"}
BY_BINDING = profile(
    "by-binding",
    sliced("Observation.category", "value:$this"),
    element("Observation.category:status", min=1, binding=STATUSES),
)
BY_EXISTS = profile(
    "by-exists",
    sliced("Patient.name", "exists:period"),
    element("Patient.name:past"),
    element("Patient.name:past.period", min=1),
    element("Patient.name:current", max="1"),
    element("Patient.name:current.period", max="0"),
)
BY_CHOICE = profile(
    "by-choice",
    sliced("Observation.value[x]", "type:$this"),
    element("Observation.value[x]:valueQuantity", type=types("Quantity")),
    element("Observation.value[x]:valueQuantity.unit", min=1),
    element("Observation.value[x]:valueString", type=types("string"), maxLength=2),
)
CLOSED_CHOICE = profile(
    "closed-choice",
    sliced("Observation.value[x]", "type:$this", rules="closed", type=types("string")),
    element("Observation.value[x]:valueString", type=types("string")),
)
BY_KEY = profile(
    "by-key",
    element("Observation.valueQuantity", min=1),
    element("Observation.valueQuantity.unit", min=1),
)
BY_VALUE_TYPE = profile(
    "by-value-type",
    sliced("Observation.component", "type:value", rules="closed"),
    element("Observation.component:text"),
    element("Observation.component:text.value[x]", type=types("string")),
)
BY_RESOURCE = profile(
    "by-resource",
    sliced("Bundle.entry", "type:resource"),
    element("Bundle.entry:patient", min=1, max="1"),
    element("Bundle.entry:patient.resource", type=types("Patient")),
)
BY_CONTAINED = profile(
    "by-contained",
    sliced("Observation.contained", "type:$this", rules="closed"),
    element("Observation.contained:patient", type=types("Patient")),
)
ACTIVE = profile("active", element("Patient.active", min=1, fixedBoolean=True))
BY_PROFILE = profile(
    "by-profile",
    sliced("Bundle.entry", "profile:resource"),
    element("Bundle.entry:active", min=1),
    element("Bundle.entry:active.resource", type=types("Patient", profile=[ACTIVE])),
)


def by_target(name, discriminator):
    return profile(
        name,
        sliced("Observation.focus", discriminator),
        element("Observation.focus:active", min=1, type=types("Reference", targetProfile=[ACTIVE])),
    )


TARGET_TYPE = by_target("target-type", "type:resolve()")
TARGET_PROFILE = by_target("target-profile", "profile:$this.resolve()")
TARGET_VALUE = by_target("target-value", "value:resolve().active")
KIND = extension("kind", element("Extension.value[x]", type=types("code")))
BY_EXTENSION = profile(
    "by-extension",
    sliced("Patient.name", f"value:extension('{KIND}').value"),
    element("Patient.name:a", min=1),
    element("Patient.name:a.extension:kind", min=1, type=types("Extension", profile=[KIND])),
    element("Patient.name:a.extension:kind.value[x]", fixedCode="a"),
)
PRIMITIVES = profile(
    "primitives",
    sliced("Patient.name.given", "value:$this", rules="closed"),
    element("Patient.name.given:a", fixedString="a"),
)
VAGUE = profile("vague", sliced("Patient.name", "value:family"), element("Patient.name:a", min=1))


def reachable(*uses, **more):
    return patient(telecom=[{"system": "fax", "value": "1", "use": use, **more} for use in uses])


def focused(target):
    return observation(contained=[{**target, "id": "t"}], focus=[to("#t")])


def kinded(kind):
    return patient(name=[{"extension": [{"url": KIND, "valueCode": kind}]}])


def pressure(*codes):
    parts = [
        {"code": concept(LOINC, code), "valueQuantity": quantity(90, "mm[Hg]")} for code in codes
    ]
    category = concept("http://terminology.hl7.org/CodeSystem/observation-category", "vital-signs")
    return observation(
        category=[category],
        code=concept(LOINC, "85354-9"),
        subject=to("Patient/1"),
        effectiveDateTime="2030-01-01",
        component=parts,
    )


SCENARIOS = [
    case("open slicing lets other items in", reachable("temp", "work", "home"), profile=OPEN),
    case("a required slice is filled", reachable("work"), "required", profile=OPEN),
    case("even when the element is absent", patient(), "required", profile=OPEN),
    case("a slice has its limit", reachable("home", "home"), "too-many", profile=OPEN),
    case(
        "a slice's rules are applied", patient(telecom=[{"use": "home"}]), "required", profile=OPEN
    ),
    case(
        "closed slicing keeps other items out",
        reachable("home", "temp"),
        "slice-closed",
        profile=CLOSED,
    ),
    case(
        "a stray that leaves a slice empty is one problem",
        reachable("temp"),
        "slice-closed",
        profile=CLOSED,
    ),
    case("ordered slices may be in order", reachable("home", "work", "work"), profile=ORDERED),
    case("ordered slices must be", reachable("work", "home"), "slice-order", profile=ORDERED),
    case("other items may come last", reachable("home", "temp"), profile=AT_END),
    case(
        "other items may only come last",
        reachable("temp", "home"),
        "slice-order",
        profile=AT_END,
        unlike_hl7="It treats openAtEnd as open.",
    ),
    case(
        "a reslice may be met",
        reachable("home", "work", rank=1),
        profile=RESLICED,
        unlike_hl7="It tries a reslice on items outside the slice.",
    ),
    case("a reslice's rules are applied", reachable("home", "work"), "required", profile=RESLICED),
    case(
        "a reslice has its limit",
        reachable("home", "work", "work", rank=1),
        "too-many",
        profile=RESLICED,
    ),
    case("two discriminators may both match", reachable("work"), profile=TWO_KEYS),
    case("two discriminators must both match", reachable("home"), "required", profile=TWO_KEYS),
    case(
        "a pattern picks a slice",
        observation(category=[concept(BASE, "a", display="A")]),
        profile=BY_PATTERN,
    ),
    case(
        "an item is in one slice",
        observation(category=[{"coding": [{"system": BASE, "code": code} for code in "ab"]}]),
        "slice-ambiguous",
        profile=BY_PATTERN,
    ),
    case(
        "a value may be inside the slice's pattern",
        patient(identifier=[{"system": BASE}]),
        profile=IN_PATTERN,
        unlike_hl7="It looks for the value only in the definition of the child.",
    ),
    case(
        "a binding picks a slice",
        observation(category=[concept("http://hl7.org/fhir/observation-status", "final")]),
        profile=BY_BINDING,
    ),
    case(
        "a code outside the binding does not",
        observation(category=[concept("http://hl7.org/fhir/task-status", "ready")]),
        "required",
        profile=BY_BINDING,
    ),
    case(
        "presence picks a slice",
        patient(name=[{"text": "a"}, {"period": {"end": "2020"}}]),
        profile=BY_EXISTS,
    ),
    case(
        "so does absence",
        patient(name=[{"text": "a"}, {"text": "b"}]),
        "too-many",
        profile=BY_EXISTS,
    ),
    case(
        "a choice's slice is applied",
        observation(valueQuantity={"value": 1}),
        "required",
        profile=BY_CHOICE,
    ),
    case("to a primitive too", observation(valueString="abc"), "size", profile=BY_CHOICE),
    case(
        "a type outside a closed choice is one problem",
        observation(valueInteger=1),
        "type",
        profile=CLOSED_CHOICE,
    ),
    case(
        "a choice may be named by its key",
        observation(valueQuantity={"value": 1}),
        "required",
        profile=BY_KEY,
    ),
    case("and be required so", observation(), "required", profile=BY_KEY),
    case(
        "a child's type picks a slice",
        observation(component=[{"code": {"text": "a"}, "valueInteger": 1}]),
        "slice-closed",
        profile=BY_VALUE_TYPE,
    ),
    case(
        "a resource's type picks a slice",
        collection(organization(), patient(id="p")),
        profile=BY_RESOURCE,
    ),
    case("and is counted", collection(patient(), patient()), "too-many", profile=BY_RESOURCE),
    case("a contained resource's type picks one", focused(patient()), profile=BY_CONTAINED),
    case("or none", focused(organization()), "slice-closed", profile=BY_CONTAINED),
    case(
        "a profile picks a slice",
        collection(patient(id="p"), patient(active=True)),
        profile=BY_PROFILE,
    ),
    case("a near miss does not", collection(patient(active=False)), "required", profile=BY_PROFILE),
    case("a target's type picks a slice", focused(patient(active=True)), profile=TARGET_TYPE),
    case(
        "and the target must then conform",
        focused(patient()),
        "reference-profile",
        profile=TARGET_TYPE,
    ),
    case(
        "a target that is not at hand picks none",
        observation(focus=[to("Patient/1")]),
        "required",
        profile=TARGET_TYPE,
    ),
    case("a target's profile picks a slice", focused(patient(active=True)), profile=TARGET_PROFILE),
    case("or not", focused(patient()), "required", profile=TARGET_PROFILE),
    case("a target's value picks a slice", focused(patient(active=True)), profile=TARGET_VALUE),
    case(
        "another value does not", focused(patient(active=False)), "required", profile=TARGET_VALUE
    ),
    case("an extension's value picks a slice", kinded("a"), profile=BY_EXTENSION),
    case("another extension's value does not", kinded("b"), "required", profile=BY_EXTENSION),
    case(
        "primitives are sliced",
        patient(name=[{"given": ["a", "b"]}]),
        "slice-closed",
        profile=PRIMITIVES,
    ),
    case(
        "a slice with nothing to match is the profile's fault",
        patient(name=[{"use": "usual"}]),
        "slicing",
        profile=VAGUE,
    ),
    case("a value may be in a slice of a child", pressure("8480-6", "8462-4")),
    case("a blood pressure has both parts", pressure("8480-6"), "required"),
]
