// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-decision-approve
InstanceOf: Provenance
Usage: #example
* id = "decision-approve"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#decision "Decision"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/dose-titration"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256-v2:c1ae6a6b3cc48040814e153504060018faeab9176df895434306fbcb3b754abb"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "sha256:a26b93fec4be5f90771e754345d581f93a55e317f0fac3fd01704b9a5f82d947"
* extension[2]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/plan-digest"
  * valueString = "plan-sha256:084bcd4b68293ffa91178e1ff06eec53881a1769d5b138a8133f04386fdb7a3e"
* extension[3]
  * extension[0]
    * url = "name"
    * valueString = "1"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 0
  * extension[2]
    * url = "entry"
    * valueUnsignedInt = 1
  * extension[3]
    * url = "entry"
    * valueUnsignedInt = 2
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* extension[4]
  * extension[0]
    * url = "name"
    * valueString = "2"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 3
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* extension[5]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* extension[6]
  * extension[0]
    * url = "version"
    * valueString = "Encounter/bp-visit/_history/1"
  * extension[1]
    * url = "version"
    * valueString = "Observation/bp-latest/_history/1"
  * extension[2]
    * url = "version"
    * valueString = "Observation/creatinine/_history/1"
  * extension[3]
    * url = "version"
    * valueString = "Observation/potassium/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* extension[7]
  * extension[0]
    * url = "search"
    * valueString = "AllergyIntolerance?patient=Patient/amara"
  * extension[1]
    * url = "version"
    * valueString = "AllergyIntolerance/penicillin/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* target[0].reference = "Bundle/dose-titration"
* target[1].reference = "Task/task-approved"
* occurredPeriod
  * start = "2026-09-14T16:10:05-04:00"
  * end = "2026-09-14T16:11:30-04:00"
* recorded = "2026-09-14T16:11:30-04:00"
* policy[0] = "urn:synthetic-clinic:policy:prescribing|3"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#approve "Approve"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * role[0] = https://fhir-change-proposals.github.io/ig/sid/qualification#prescriber
  * who.reference = "Practitioner/dr-lindqvist"
