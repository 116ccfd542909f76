// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Observation-potassium
InstanceOf: Observation
Usage: #example
* id = "potassium"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-10T15:05:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #final
* category[0] = http://terminology.hl7.org/CodeSystem/observation-category#laboratory "Laboratory"
* code
  * coding[0] = http://loinc.org#2823-3 "Potassium [Moles/volume] in Serum or Plasma"
  * text = "Potassium"
* subject.reference = "Patient/amara"
* effectiveDateTime = "2026-09-10T08:10:00-04:00"
* performer[0].display = "Clinic laboratory"
* valueQuantity = 4.2 'mmol/L' "mmol/L"
