// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-overnight-drift
InstanceOf: Bundle
Usage: #example
* id = "overnight-drift"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "Lisinopril: dosage patient instruction added: \u201cDo not use salt substitutes that contain potassium.\u201d"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "Potassium-based salt substitutes can raise potassium in people who take lisinopril, and the order gives no advice on them."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "MedicationRequest/lisinopril/_history/1"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/visit-agent"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "a3519547-83d0-46a2-a31e-5d91b4ff860c"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Lisinopril: dosage patient instruction added: \u201cDo not use salt substitutes that contain potassium.\u201d"
  * fullUrl = "urn:uuid:2352da72-80f1-4ecc-bacf-1ba84eb945c9"
  * resource = Bundle-overnight-drift-1
  * request
    * method = #PATCH
    * url = "MedicationRequest/lisinopril"
    * ifMatch = "W/\"1\""

Instance: Bundle-overnight-drift-1
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #add
  * part[1]
    * name = "path"
    * valueString = "MedicationRequest.dosageInstruction.where(timing.repeat.frequency = 1 and timing.repeat.period = 1 and timing.repeat.periodUnit = 'd')"
  * part[2]
    * name = "name"
    * valueString = "patientInstruction"
  * part[3]
    * name = "value"
    * valueString = "Do not use salt substitutes that contain potassium."
