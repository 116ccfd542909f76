// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Goal-bp-goal
InstanceOf: Goal
Usage: #example
* id = "bp-goal"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* lifecycleStatus = #active
* description.text = "Systolic blood pressure below 130 mmHg"
* subject.reference = "Patient/amara"
* startDate = "2026-03-09"
* target[0]
  * measure = http://loinc.org#8480-6 "Systolic blood pressure"
  * detailQuantity
    * value = 130
    * comparator = #<
    * unit = "mmHg"
    * system = "http://unitsofmeasure.org"
    * code = #mm[Hg]
  * dueDate = "2026-09-14"
* addresses[0].reference = "Condition/hypertension"
