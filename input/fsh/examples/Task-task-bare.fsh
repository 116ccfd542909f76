// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-bare
InstanceOf: Task
Usage: #example
* id = "task-bare"
* meta.security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #requested
* intent = #proposal
* code = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
* description = "Lisinopril: dose 10 mg → 20 mg; dosage text changed. New order: Basic metabolic panel, 2026-09-28. New appointment: Blood pressure review, 2026-10-12 15:00 UTC-04:00, proposed. Systolic blood pressure below 130 mmHg: target due 2026-09-14 → 2026-10-12."
* focus.reference = "Bundle/dose-titration"
* for.reference = "Patient/amara"
* reasonCode.text = "Blood pressure is 152/92 mmHg after six months on lisinopril 10 mg, taken regularly. Potassium and creatinine are normal."
* restriction.period.end = "2026-09-21T11:02:00-04:00"
