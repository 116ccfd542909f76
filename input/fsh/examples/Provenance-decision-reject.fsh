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
    * valueString = "sha256-v2:6895fb12fe291e24799badf64759fce3ec798e417720e98db43d5bebbda2804d"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "sha256:092b26c312412b7c71dac3a8f5715d7638cdcd1bcc768007b37a401894a635dc"
* extension[2]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#low "Low"
* extension[3]
  * extension[0]
    * url = "version"
    * valueString = "Encounter/bp-visit/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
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
  * role[0] = https://fhir-change-proposals.github.io/ig/sid/qualification#nurse
  * who.reference = "Practitioner/nurse-baptiste"
