// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Observation-bp-latest
InstanceOf: Observation
Usage: #example
* id = "bp-latest"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-14T10:40:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #final
* category[0] = http://terminology.hl7.org/CodeSystem/observation-category#vital-signs "Vital Signs"
* code
  * coding[0] = http://loinc.org#85354-9 "Blood pressure panel with all children optional"
  * text = "Blood pressure"
* subject.reference = "Patient/amara"
* encounter.reference = "Encounter/bp-visit"
* effectiveDateTime = "2026-09-14T10:20:00-04:00"
* performer[0].reference = "Practitioner/nurse-baptiste"
* component[0]
  * code = http://loinc.org#8480-6 "Systolic blood pressure"
  * valueQuantity = 152 'mm[Hg]' "mmHg"
* component[1]
  * code = http://loinc.org#8462-4 "Diastolic blood pressure"
  * valueQuantity = 92 'mm[Hg]' "mmHg"
