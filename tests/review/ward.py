"""A small synthetic chart of its own for each test, on any server, and proposals about it."""

import inspect
import uuid
from datetime import UTC, datetime, timedelta

from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.review import Host, Reviewer, approve, open_review, submit
from fhir_proposals.store.abilities import Ability

SYNTHETIC = {"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HTEST"}
CLINICAL_TYPES = ("MedicationRequest", "Goal", "Flag", "ServiceRequest", "Observation")


def rebuilt(host, **changes):
    """A new host with the same settings, which has learned nothing about its server yet."""
    names = inspect.signature(Host).parameters.keys() - {"probe_file"}
    return Host(**{name: getattr(host, name) for name in names} | changes)


def concept(system, code, display):
    return {"coding": [{"system": system, "code": code, "display": display}]}


def link(reference):
    return {"reference": reference}


def dose_of(order):
    return order["dosageInstruction"][0]["doseAndRate"][0]["doseQuantity"]


class Ward:
    """One patient, with an order, a goal, a flag and a reading, and the people around them."""

    takes_audit_events = True

    def __init__(self, client):
        self.client = client
        self.later = timedelta()
        self.waits = []
        self.host = Host(client, clock=self.clock, sleep=self.waits.append)
        self.patient = self.add("Patient", name=[{"family": "Testperson", "given": ["Ada"]}])
        self.doctor, self.nurse, self.pharmacist = (
            self.add("Practitioner", name=[{"family": name}])
            for name in ("Testdoctor", "Testnurse", "Testpharmacist")
        )
        self.agent = self.add("Device", deviceName=[{"name": "Test agent", "type": "other"}])
        subject = link(self.patient)
        milligrams = {
            "value": 10,
            "unit": "mg",
            "system": "http://unitsofmeasure.org",
            "code": "mg",
        }
        self.order = self.add(
            "MedicationRequest",
            status="active",
            intent="order",
            medicationCodeableConcept=concept(
                "http://www.nlm.nih.gov/research/umls/rxnorm", "29046", "lisinopril"
            ),
            subject=subject,
            dosageInstruction=[{"doseAndRate": [{"doseQuantity": milligrams}]}],
        )
        self.goal = self.add(
            "Goal", lifecycleStatus="active", description={"text": "Walk daily"}, subject=subject
        )
        self.flag = self.add("Flag", status="active", code={"text": "In coaching"}, subject=subject)
        self.reading = self.add(**self.observation(158))

    def clock(self):
        return datetime.now(UTC) + self.later

    def host_with(self, **changes):
        """Another host on the same server, which need not probe it again."""
        host = rebuilt(self.host, **changes)
        host.probed.update(self.host.probed)
        return host

    def add(self, resourceType, **elements):
        resource = {"resourceType": resourceType, "meta": {"security": [SYNTHETIC]}, **elements}
        return self.client.create(resource).reference

    def read(self, reference):
        return self.client.read(reference)

    def edit(self, reference, change):
        """Change a record as a colleague would: `change` alters it in place."""
        resource = self.read(reference)
        change(resource)
        return self.client.update(resource, version=resource["meta"]["versionId"])

    def add_note(self, reference=None):
        note = {"text": "Refill collected."}
        self.edit(reference or self.order, lambda r: r.setdefault("note", []).append(note))

    def change_unit(self):
        self.edit(self.order, lambda order: dose_of(order).update(unit="mcg", code="ug"))

    def add_allergy(self):
        system = "http://terminology.hl7.org/CodeSystem/allergyintolerance-clinical"
        return self.add(
            "AllergyIntolerance",
            clinicalStatus=concept(system, "active", "Active"),
            code={"text": "Ramipril"},
            patient=link(self.patient),
        )

    def found(self, resource_type):
        return self.client.search(f"{resource_type}?subject={self.patient}")

    def chart(self):
        """Every clinical record of the patient, with its version."""
        return {f"{name}/{r['id']}": r for name in CLINICAL_TYPES for r in self.found(name)}

    @property
    def dose(self):
        return dose_of(self.read(self.order))["value"]

    def observation(self, value):
        return {
            "resourceType": "Observation",
            "status": "final",
            "code": {"text": "Home reading"},
            "subject": link(self.patient),
            "valueQuantity": {"value": value},
        }

    def lab_order(self):
        return {
            "resourceType": "ServiceRequest",
            "status": "active",
            "intent": "order",
            "code": concept(
                "http://loinc.org", "2823-3", "Potassium [Moles/volume] in Serum or Plasma"
            ),
            "subject": link(self.patient),
        }

    def builder(self, **options):
        options = {"author": self.agent, "evidence": [self.reading], **options}
        return Builder(reason="The pressure is above its goal.", **options)

    def update(self, builder, reference, change, **options):
        before = self.read(reference)
        after = clone(before)
        change(after)
        builder.update(before, after, **options)

    def titration(self, dose=20, *, delete=False, **options):
        """Group 1 is the dose, a test, and a goal tied to it. Then a reading, and the delete."""
        builder = self.builder(**options)
        self.update(builder, self.order, lambda o: dose_of(o).update(value=dose), group="dose")
        lab = builder.create(self.lab_order(), group="dose")
        self.update(builder, self.goal, lambda goal: goal.update(addresses=[link(lab)]))
        builder.create(self.observation(dose))
        if delete:
            builder.delete(self.read(self.flag))
        return builder.build()

    def creates(self, value=20, **options):
        """Two creates with no ifNoneExist, so that only the commit marker stops a second run."""
        builder = self.builder(**options)
        builder.create(self.observation(value))
        builder.create({**self.lab_order(), "code": {"text": f"Test {uuid.uuid4().hex[:6]}"}})
        proposal = builder.build()
        for entry in proposal["entry"]:
            del entry["request"]["ifNoneExist"]
        return proposal

    def lab_orders(self, count):
        builder = self.builder()
        for number in range(count):
            builder.create({**self.lab_order(), "code": {"text": f"Test {number}"}})
        return builder.build()

    def many_updates(self, count):
        builder = self.builder()
        for number in range(count):
            flag = self.add(
                "Flag", status="active", code={"text": f"{number}"}, subject=link(self.patient)
            )
            self.update(builder, flag, lambda record: record.update(status="inactive"))
        return builder.build()

    def submit(self, proposal=None, **options):
        return submit(self.host, proposal or self.titration(), **options).task

    def trusting_host(self):
        """A host that takes the server on trust, as other software may."""
        trusting = rebuilt(self.host)
        trusting.probed.update(dict.fromkeys(set(Ability) - {Ability.INERT_STORAGE}, True))
        return trusting

    def submit_unprobed(self, proposal):
        return submit(self.trusting_host(), proposal).task

    def look(self, task, host=None):
        return open_review(host or self.host, task)

    def approve(self, task, reviewer=None, *, host=None, qualifications=(), **options):
        review = self.look(task, host)
        person = Reviewer(reviewer or self.doctor, qualifications)
        return approve(host or self.host, review, person, view=review.view, **options)

    def state(self, task):
        return self.read(task)["businessStatus"]["coding"][0]["code"]

    def provenances(self, kind, target):
        system = self.host.guide.system("proposal-record")
        return self.client.search(f"Provenance?_tag={system}|{kind}&target={target}")

    def events(self, codes):
        """The AuditEvents to expect of this server."""
        return codes if self.takes_audit_events else []

    def faults(self, result):
        """A result's issues, but for the facts that stand in for AuditEvents."""
        facts = [issue for issue in result.issues if issue.rule == "audit-on-task"]
        assert bool(facts) != self.takes_audit_events
        return tuple(issue for issue in result.issues if issue not in facts)

    def audit_events(self, task):
        return self.client.search(f"AuditEvent?entity={self.read(task)['focus']['reference']}")
