// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-follow-up
InstanceOf: Bundle
Usage: #example
* id = "follow-up"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "New appointment: Check of home blood pressure monitor and technique, 2026-09-21 09:00 UTC-04:00, proposed."
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "Her home readings have not been compared with the clinic's."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Encounter/bp-visit"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/visit-agent"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "d3f5c230-ecc7-499c-892b-3a340131ec5d"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "New appointment: Check of home blood pressure monitor and technique, 2026-09-21 09:00 UTC-04:00, proposed"
  * fullUrl = "urn:uuid:3f524cdc-07a1-4d7c-a220-bdb049fe8dd4"
  * resource = Bundle-follow-up-1
  * request
    * method = #POST
    * url = "Appointment"
    * ifNoneExist = "identifier=https://fhir-change-proposals.github.io/ig/sid/proposal-entry|3f524cdc-07a1-4d7c-a220-bdb049fe8dd4"

Instance: Bundle-follow-up-1
InstanceOf: Appointment
Usage: #inline
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal-entry"
  * value = "3f524cdc-07a1-4d7c-a220-bdb049fe8dd4"
* status = #proposed
* reasonReference[0].reference = "Condition/hypertension"
* description = "Check of home blood pressure monitor and technique"
* start = "2026-09-21T09:00:00-04:00"
* end = "2026-09-21T09:15:00-04:00"
* participant[0]
  * actor.reference = "Patient/amara"
  * status = #needs-action
* participant[1]
  * actor.reference = "Practitioner/nurse-baptiste"
  * status = #needs-action
