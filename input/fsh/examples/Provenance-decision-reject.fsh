// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-decision-reject
InstanceOf: Provenance
Usage: #example
* id = "decision-reject"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#decision "Decision"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/follow-up"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256:1a4d948e9cd570fba4456d276b83a79490968bf97bdc5e793a2159a7a6052020"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "17046e8f70b4bc4949e3ace24b645a33f9b641e57aa2346e6588f47b72e16364"
* extension[2]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#low "Low"
* target[0].reference = "Bundle/follow-up"
* target[1].reference = "Task/task-rejected"
* occurredPeriod
  * start = "2026-09-14T13:40:10-04:00"
  * end = "2026-09-14T13:40:35-04:00"
* recorded = "2026-09-14T13:40:35-04:00"
* reason[0]
  * coding[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/rejection-reason#patient-preference "Patient preference"
  * text = "She works mornings. Offer a time after 15:00."
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#reject "Reject"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * role[0].text = "nurse"
  * who.reference = "Practitioner/nurse-baptiste"
