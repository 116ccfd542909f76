// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-copilot-edit
InstanceOf: Bundle
Usage: #example
* id = "copilot-edit"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "Patient record: mobile phone \u201c202-555-0143\u201d → \u201c202-555-0178\u201d."
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "The patient gave a new mobile number by telephone."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Communication/new-number"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/visit-agent"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "cc9f39e0-eb4b-4f05-9049-8bb42fcf4444"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Patient record: mobile phone \u201c202-555-0143\u201d → \u201c202-555-0178\u201d"
  * extension[1]
    * extension[0]
      * url = "path"
      * valueString = "Patient.telecom.where(system = 'phone' and use = 'mobile').value"
    * extension[1]
      * url = "value"
      * valueString = "\"202-555-0143\""
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-expected-value"
  * fullUrl = "urn:uuid:d0f631ca-1ddb-48db-bbcf-cb9e057cdc98"
  * resource = Bundle-copilot-edit-1
  * request
    * method = #PATCH
    * url = "Patient/amara"
    * ifMatch = "W/\"1\""

Instance: Bundle-copilot-edit-1
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "Patient.telecom.where(system = 'phone' and use = 'mobile').value"
  * part[2]
    * name = "value"
    * valueString = "202-555-0178"
