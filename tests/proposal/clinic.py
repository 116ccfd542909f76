"""A small synthetic chart, and short ways to write proposals against it."""

import uuid

from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.chart import memory_chart
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.policy import parse_policy

RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"
ADA = {"reference": "Patient/ada"}
BEN = {"reference": "Patient/ben"}
RESTRICTED = {"system": "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", "code": "R"}
DOSE = (
    "MedicationRequest.dosageInstruction"
    ".where(timing.repeat.period = 1 and timing.repeat.periodUnit = 'd')"
    ".doseAndRate.dose.ofType(Quantity).value"
)


def amount(value, unit="mg"):
    return {"value": value, "unit": unit, "system": "http://unitsofmeasure.org", "code": unit}


def dosage(value, frequency=1, unit="mg"):
    return {
        "timing": {"repeat": {"frequency": frequency, "period": 1, "periodUnit": "d"}},
        "doseAndRate": [{"doseQuantity": amount(value, unit)}],
    }


def drug(code, name):
    return {"coding": [{"system": RXNORM, "code": code, "display": name.lower()}], "text": name}


def stored(resource_type, id, version=1, /, **elements):
    meta = {"versionId": str(version), **elements.pop("meta", {})}
    merged = {"resourceType": resource_type, "id": id, "meta": meta, **elements}
    return clone({key: value for key, value in merged.items() if value is not None})


def patient(version=1, **elements):
    usual = {
        "name": [{"family": "Synthetic", "given": ["Ada"]}],
        "telecom": [{"system": "phone", "value": "555-0100", "use": "home"}],
        "gender": "female",
        "birthDate": "1961-04-12",
    }
    return stored("Patient", "ada", version, **usual | elements)


def order(version=1, id="lisinopril", **elements):
    usual = {
        "status": "active",
        "intent": "order",
        "medicationCodeableConcept": drug("29046", "Lisinopril"),
        "subject": ADA,
        "dosageInstruction": [dosage(10)],
    }
    return stored("MedicationRequest", id, version, **usual | elements)


def lab(**elements):
    coding = {"system": "http://loinc.org", "code": "51990-0", "display": "Basic metabolic panel"}
    usual = {"status": "active", "intent": "order", "code": {"coding": [coding]}, "subject": ADA}
    return clone({"resourceType": "ServiceRequest", **usual, **elements})


def stored_lab(id="panel", version=1, **elements):
    return {**lab(**elements), "id": id, "meta": {"versionId": str(version)}}


def flag(version=1, **elements):
    usual = {"status": "active", "code": {"text": "Falls risk"}, "subject": ADA}
    return stored("Flag", "falls", version, **usual | elements)


def visit(**elements):
    usual = {
        "status": "proposed",
        "start": "2027-03-01T09:00:00Z",
        "end": "2027-03-01T09:20:00Z",
        "participant": [{"actor": ADA, "status": "needs-action"}],
    }
    return clone({"resourceType": "Appointment", **usual, **elements})


def new(resource):
    """A stored resource as a create would send it."""
    return {key: value for key, value in resource.items() if key not in ("id", "meta")}


def chart(*resources):
    """The usual records, and these, which replace any with the same id and version."""
    usual = [
        patient(),
        stored("Patient", "ben", name=[{"family": "Synthetic", "given": ["Ben"]}]),
        stored("Practitioner", "doc", name=[{"family": "Synthetic", "prefix": ["Dr"]}]),
        order(),
        flag(),
    ]
    keyed = {(r["resourceType"], r["id"], r["meta"]["versionId"]): r for r in (*usual, *resources)}
    return memory_chart(keyed.values())


def operation(kind, path, name=None, *, part=None, **parts):
    """One patch operation: `valueString="x"` is its value, and `index=0` any other part."""
    written = [{"name": "type", "valueCode": kind}, {"name": "path", "valueString": path}]
    written += [{"name": "name", "valueString": name}] if name else []
    written += [{"name": "value", "part": part}] if part else []
    for key, value in parts.items():
        is_value = key.startswith("value")
        written.append(
            {"name": "value", key: value} if is_value else {"name": key, "valueInteger": value}
        )
    return {"name": "operation", "part": written}


def patch(target, *operations, pin=1):
    return {
        "resource": {"resourceType": "Parameters", "parameter": list(operations)},
        "request": {"method": "PATCH", "url": target, "ifMatch": f'W/"{pin}"'},
    }


def titrate(to=20, pin=1):
    return patch(
        "MedicationRequest/lisinopril", operation("replace", DOSE, valueDecimal=to), pin=pin
    )


def edit_order(*operations):
    return patch("MedicationRequest/lisinopril", *operations)


def post(resource, key=None):
    """A create. With `key`, it is conditional on an identifier of that value."""
    request = {"method": "POST", "url": resource["resourceType"]}
    if key:
        resource = {**resource, "identifier": [{"system": "urn:oid:2.999.1", "value": key}]}
        request["ifNoneExist"] = f"identifier=urn:oid:2.999.1|{key}"
    return {"resource": resource, "request": request}


def delete(target, pin=1):
    return {"request": {"method": "DELETE", "url": target, "ifMatch": f'W/"{pin}"'}}


def urn(index):
    """The fullUrl that `proposal` gives an entry."""
    return f"urn:uuid:{uuid.UUID(int=index + 1, version=4)}"


def extension(name, **value):
    return {"url": bundled().url(name), **value}


def saying(entry, **texts):
    """An entry with an `intent` or a `group`."""
    added = [extension(f"entry-{name}", valueString=text) for name, text in texts.items()]
    return {**entry, "extension": [*entry.get("extension", ()), *added]}


def proposal(*entries, summary="Changes after a visit", evidence=()):
    about = [extension("proposal-summary", valueString=summary)]
    about += [extension("proposal-evidence", valueUri=reference) for reference in evidence]
    listed = [{"fullUrl": urn(index), **entry} for index, entry in enumerate(entries)]
    bundle = {"resourceType": "Bundle", "meta": {"extension": about}, "type": "transaction"}
    return clone({**bundle, "entry": listed})


def planned(*entries, records=(), policy=None, **options):
    """The plan of these entries. `policy` is YAML without its version line."""
    rules = None if policy is None else parse_policy(f"version: 1\n{policy}")
    return plan(proposal(*entries), chart(*records), rules, **options)


def outcomes(result):
    return [entry.outcome for entry in result.entries]


def errors(result):
    """The rules of a plan's or a selection's errors."""
    issues = getattr(result, "all_issues", result.issues)
    return {issue.rule for issue in issues if issue.is_error}


def warnings(result):
    """The rules of a plan's warnings, less the guide's advice to authors."""
    rules = {issue.rule for issue in result.all_issues if issue.severity == "warning"}
    return rules - bundled().rules.keys()
