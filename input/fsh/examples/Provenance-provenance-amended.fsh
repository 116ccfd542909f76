// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-provenance-amended
InstanceOf: Provenance
Usage: #example
* id = "provenance-amended"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#execution "Execution"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/follow-up-revised"
  * extension[1]
    * url = "version"
    * valueId = "2"
  * extension[2]
    * url = "digest"
    * valueString = "sha256-v2:97239b256e2ecdb733c505eef1db7d34f56e01303722e8c2e907ead21f5320da"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * extension[0]
    * url = "name"
    * valueString = "1"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 0
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* target[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 0
  * reference = "Appointment/monitor-check"
* recorded = "2026-09-14T16:11:32-04:00"
* reason[0].coding[0]
  * system = "http://terminology.hl7.org/CodeSystem/v3-ObservationValue"
  * version = "4.0.0"
  * code = #AIAST
  * display = "Artificial Intelligence asserted"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#apply "Apply"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#author "Author"
  * who.reference = "Device/visit-agent"
* agent[1]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * who.reference = "Practitioner/dr-lindqvist"
* agent[2]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * who.reference = "Practitioner/pharmacist-rao"
* agent[3]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-participant#editor "Editor"
  * who.reference = "Practitioner/nurse-baptiste"
* entity[0]
  * role = #source
  * what.reference = "Bundle/follow-up-revised"
