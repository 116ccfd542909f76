// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-disenrolment
InstanceOf: Bundle
Usage: #example
* id = "disenrolment"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "Telephone coaching for blood pressure: status active → revoked; period end added: 2026-09-14. Telephone coaching team: status active → inactive; period end added: 2026-09-14. Delete flag: Enrolled in telephone coaching. Delete communication request: Your monthly coaching call is next week, 2026-09-29, draft."
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "The patient asked to leave the telephone coaching programme."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Communication/opt-out"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/enrolment-rules"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "0424953f-6a0e-4a09-8cee-8ddd58deb669"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Telephone coaching for blood pressure: status active → revoked; period end added: 2026-09-14"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "disenrolment"
  * fullUrl = "urn:uuid:8b53639f-152c-4fc6-af30-802fde462ba0"
  * resource = Bundle-disenrolment-1
  * request
    * method = #PATCH
    * url = "CarePlan/coaching-plan"
    * ifMatch = "W/\"1\""
* entry[1]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Telephone coaching team: status active → inactive; period end added: 2026-09-14"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "disenrolment"
  * fullUrl = "urn:uuid:e788103e-e153-48fc-92af-9b73b4ebbb33"
  * resource = Bundle-disenrolment-2
  * request
    * method = #PATCH
    * url = "CareTeam/coaching-team"
    * ifMatch = "W/\"1\""
* entry[2]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Delete flag: Enrolled in telephone coaching"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "disenrolment"
  * fullUrl = "urn:uuid:f451a617-49c6-41ba-8fa0-e16c61831db4"
  * request
    * method = #DELETE
    * url = "Flag/coaching-flag"
    * ifMatch = "W/\"1\""
* entry[3]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Delete communication request: Your monthly coaching call is next week, 2026-09-29, draft"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "disenrolment"
  * fullUrl = "urn:uuid:af327a64-7853-4246-a0d9-f0c589986d5f"
  * request
    * method = #DELETE
    * url = "CommunicationRequest/coaching-reminder"
    * ifMatch = "W/\"1\""

Instance: Bundle-disenrolment-1
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "CarePlan.status"
  * part[2]
    * name = "value"
    * valueCode = #revoked
* parameter[1]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #add
  * part[1]
    * name = "path"
    * valueString = "CarePlan.period"
  * part[2]
    * name = "name"
    * valueString = "end"
  * part[3]
    * name = "value"
    * valueDateTime = "2026-09-14"

Instance: Bundle-disenrolment-2
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "CareTeam.status"
  * part[2]
    * name = "value"
    * valueCode = #inactive
* parameter[1]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #add
  * part[1]
    * name = "path"
    * valueString = "CareTeam.period"
  * part[2]
    * name = "name"
    * valueString = "end"
  * part[3]
    * name = "value"
    * valueDateTime = "2026-09-14"
