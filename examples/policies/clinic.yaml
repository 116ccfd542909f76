# A clinic's policy: the starter, with stricter rules for medication.
version: 1
extends: starter
expiry: 3 days

deny:
  - paths: [MedicationRequest.medication]
    actions: [update]
    reason: Stop the order and write a new one.

risk:
  - types: [MedicationRequest]
    tier: high
    qualifications: [prescriber]

drift:
  - paths: [MedicationRequest.dosageInstruction.doseAndRate]
    mode: pin

completeness:
  - paths: [MedicationRequest.dosageInstruction.doseAndRate]
    actions: [update]
    when: >-
      %after.dosageInstruction.doseAndRate.dose.ofType(Quantity) >
      %before.dosageInstruction.doseAndRate.dose.ofType(Quantity)
    require: >-
      %created.ofType(ServiceRequest).where(status = 'active').exists()
    reason: Raising a dose needs a test to follow it.

watch:
  - types: [MedicationRequest]
    search: Observation?subject={%patient}&code=http://loinc.org|2823-3
    reason: A potassium result was recorded or changed.
