"""Synthetic data, and a generator of expressions over it."""

from fhir_proposals.fhir.fhirpath import evaluate
from fhir_proposals.fhir.jsonio import loads

ABSENT = {"extension": [{"url": "https://clinic.test/absent", "valueCode": "masked"}]}

PATIENT = loads("""{
  "resourceType": "Patient", "id": "synthetic",
  "contained": [{"resourceType": "Organization", "id": "org", "name": "Test Clinic"}],
  "extension": [
    {"url": "https://clinic.test/weight", "valueQuantity":
      {"value": 70.50, "system": "http://unitsofmeasure.org", "code": "kg"}},
    {"url": "https://clinic.test/tag", "valueString": "a"},
    {"url": "https://clinic.test/tag", "valueCode": "b"}
  ],
  "active": true,
  "name": [
    {"use": "official", "family": "Test", "given": ["Ada", "Bea"]},
    {"use": "nickname", "given": ["Ada"]}
  ],
  "telecom": [
    {"system": "phone", "value": "555-0101", "rank": 2},
    {"system": "email", "value": "ada@clinic.test", "rank": 1}
  ],
  "gender": "female", "birthDate": "1980-02-29", "multipleBirthInteger": 2,
  "managingOrganization": {"reference": "#org"}
}""")

WITH_SIBLINGS = {
    **PATIENT,
    "name": [{"given": [None, "Bea"], "_given": [ABSENT, {"id": "second"}], "_family": ABSENT}],
    "_birthDate": ABSENT,
}

MALFORMED = [
    {**PATIENT, "name": {"given": "Ada"}, "active": "true", "gender": ["female", None]},
    {**PATIENT, "name": [None, 3, [], {"given": [1, {}]}], "telecom": [], "birthDate": 1980},
    {**PATIENT, "extension": [{"valueString": None, "valueCode": ["a"]}], "contained": [{}, "x"]},
    {**PATIENT, "_name": [1], "_gender": [ABSENT], "telecom": [{"rank": True, "value": {"a": 1}}]},
    {**PATIENT, "contained": [{"resourceType": ["string"]}], "managingOrganization": "#org"},
    {"resourceType": "Patient"},
]


def values(expression, focus=PATIENT, **variables):
    return [node.value for node in evaluate(expression, focus, **variables)]


def texts(expression, focus=PATIENT):
    return [str(value) for value in values(expression, focus)]


def random_expression(random, depth, leaves, unary, binary):
    """An expression from templates, in which each `{}` stands for another expression."""
    if depth == 0 or random.random() < 0.15:
        return random.choice(leaves)
    template = random.choice(unary if random.random() < 0.55 else binary)
    inner = (random_expression(random, depth - 1, leaves, unary, binary) for _ in range(2))
    return template.format(*inner)
