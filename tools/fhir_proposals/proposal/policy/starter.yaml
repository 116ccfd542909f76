# The starter policy. It applies when no other is given. Extend it with `extends: starter`, or
# copy it and make it yours. Whatever it does not allow is denied.
version: 1
expiry: 7 days
decisions-protected: false

allow:
  - types:
      - AdverseEvent
      - AllergyIntolerance
      - Appointment
      - AppointmentResponse
      - BodyStructure
      - CarePlan
      - CareTeam
      - ClinicalImpression
      - Communication
      - CommunicationRequest
      - Composition
      - Condition
      - Coverage
      - DetectedIssue
      - DeviceRequest
      - DeviceUseStatement
      - DiagnosticReport
      - DocumentReference
      - Encounter
      - EpisodeOfCare
      - FamilyMemberHistory
      - Flag
      - Goal
      - ImagingStudy
      - Immunization
      - ImmunizationRecommendation
      - List
      - Media
      - MedicationAdministration
      - MedicationDispense
      - MedicationRequest
      - MedicationStatement
      - NutritionOrder
      - Observation
      - Procedure
      - QuestionnaireResponse
      - RiskAssessment
      - ServiceRequest
      - Specimen
      - Task
      - VisionPrescription
    actions: [create, update, delete]
  - types: [Patient]
    actions: [update]
    paths: [address, communication, contact, generalPractitioner, maritalStatus, telecom, text]
  # Only together with its appointment: see `completeness`.
  - types: [Slot]
    actions: [update]
    paths: [status, text]
  # Other patients' orders may refer to a stored Medication, so it is never changed or deleted.
  - types: [Medication]
    actions: [create, contain]
  # What a record commonly describes in place. An order is never among them: contained, it would
  # pass by the rules for creating one.
  - types:
      - CareTeam
      - Condition
      - Device
      - Goal
      - Location
      - Observation
      - Organization
      - Practitioner
      - PractitionerRole
      - Specimen
      - Substance
    actions: [contain]

deny:
  - actions: [update]
    paths: [identifier, masterIdentifier]
    reason: A record's identity is not changed by proposal.
  - actions: [update]
    paths: [subject, patient, beneficiary, for]
    reason: A record is not moved to another patient by proposal.
  - actions: [update]
    paths: [Patient.link]
    reason: Patients are not merged or linked by proposal.
  - actions: [update]
    paths: [meta]
    reason: Security labels, tags and profiles are not changed by proposal.
  # A new record may say that AI took part in it (AIAST), or that it is test data (HTEST).
  - actions: [create, contain]
    paths: [meta.security]
    when: >-
      meta.security.count() > meta.security.where(
        system = 'http://terminology.hl7.org/CodeSystem/v3-ObservationValue' and code = 'AIAST' or
        system = 'http://terminology.hl7.org/CodeSystem/v3-ActReason' and code = 'HTEST'
      ).count()
    reason: Security labels are not set by proposal.

default-risk: medium
risk:
  - tier: high
    actions: [delete]
  - tier: high
    types:
      - AllergyIntolerance
      - Medication
      - MedicationAdministration
      - MedicationDispense
      - MedicationRequest
      - MedicationStatement
      - NutritionOrder
  # Striking a record out hides it from its readers as a delete does.
  - tier: high
    actions: [update]
    paths: [status, docStatus, lifecycleStatus, verificationStatus]
    when: >-
      'entered-in-error' in
      (children().ofType(code) | children().ofType(CodeableConcept).coding.code)
  # So do ruling out a diagnosis and taking down an alert.
  - tier: high
    actions: [update]
    paths: [Condition.verificationStatus]
    when: "%after.verificationStatus.coding.where(code = 'refuted').exists()"
  - tier: high
    actions: [update]
    paths: [Flag.status, Flag.code, Flag.period]
    when: "%before.status = 'active'"
  # Others have acted on a result that was released.
  - tier: high
    actions: [update]
    paths:
      - Observation.status
      - Observation.code
      - Observation.value
      - Observation.component
      - Observation.effective
      - Observation.interpretation
      - DiagnosticReport.status
      - DiagnosticReport.result
      - DiagnosticReport.conclusion
      - DiagnosticReport.conclusionCode
      - DiagnosticReport.presentedForm
      - DiagnosticReport.contained
    when: "%before.status in ('final' | 'amended' | 'corrected' | 'appended')"
  - tier: low
    types: [Appointment, Communication, CommunicationRequest, Goal, Task]
  # What is urgent, and what calls off a follow-up, deserve more than one key.
  - tier: medium
    types: [Communication, CommunicationRequest, Task]
    when: priority.where($this != 'routine').exists()
  - tier: medium
    actions: [update]
    paths: [Appointment.status, CommunicationRequest.status, Task.status]
    when: "%after.status in ('cancelled' | 'revoked' | 'rejected' | 'failed')"
  - tier: medium
    actions: [update]
    paths: [Goal.lifecycleStatus]
    when: "%after.lifecycleStatus in ('cancelled' | 'rejected')"
  - tier: medium
    actions: [update]
    paths: [Communication.payload, CommunicationRequest.payload, CommunicationRequest.doNotPerform]
  - tier: low
    actions: [update]
    paths: [note]
  # Only adding a note is low. Removing or rewording one loses what somebody wrote.
  - tier: medium
    actions: [update]
    paths: [note]
    when: "%before.note.exclude(%after.note).exists()"

tiers:
  low: {reviewers: 1}
  medium: {reviewers: 1}
  high: {reviewers: 1}

duplicates:
  - types: [ServiceRequest]
    when: status = 'active' or status = 'draft'
    search: ServiceRequest?subject={%patient}&status=active
    match: code
    same: [doNotPerform, bodySite]
    # A mere plan does not stand in for an order, a routine test for an urgent one, or a test
    # for one that is due more than a week before or after it. The year 9999 stands for never.
    unless: >-
      (%existing.intent in ('proposal' | 'plan' | 'directive' | 'option')
        and intent != %existing.intent)
      or (priority in ('urgent' | 'asap' | 'stat') and priority !~ %existing.priority)
      or (occurrence.ofType(dateTime) | occurrence.ofType(Period).start) >
        %existing.select(occurrence.ofType(dateTime) | occurrence.ofType(Period).start)
          .where($this < @9999) + 7 days
      or %existing.select(occurrence.ofType(dateTime) | occurrence.ofType(Period).start) >
        (occurrence.ofType(dateTime) | occurrence.ofType(Period).start)
          .where($this < @9999) + 7 days
  - types: [MedicationRequest]
    when: status = 'active' or status = 'draft'
    search: MedicationRequest?subject={%patient}&status=active
    match: medication | medication.ofType(Reference).resolve().ofType(Medication).code
    same: [doNotPerform, dosageInstruction]
    unless: "%existing.intent in ('proposal' | 'plan' | 'option') and intent != %existing.intent"
  - types: [Appointment]
    when: start.exists() and (status in ('proposed' | 'pending' | 'booked'))
    search: >-
      Appointment?patient={participant.actor.where(reference.startsWith('Patient/'))}&date={start}&status=proposed,pending,booked
    same: [participant.actor]
  - types: [Condition]
    when: clinicalStatus.coding.where(code in ('active' | 'recurrence' | 'relapse')).exists()
    search: Condition?subject={%patient}&clinical-status=active,recurrence,relapse
    match: code
    same-if-given: [verificationStatus.coding, severity.coding]
    # What was ruled out is no duplicate. Nor is the other knee, or another visit's diagnosis.
    unless: >-
      %existing.verificationStatus.coding.where(code in ('refuted' | 'entered-in-error')).exists()
      or (bodySite.exists() and bodySite !~ %existing.bodySite)
      or (category.coding.where(code = 'encounter-diagnosis').exists()
        and encounter.reference != %existing.encounter.reference)
  - types: [AllergyIntolerance]
    when: clinicalStatus.coding.where(code = 'active').exists()
    search: AllergyIntolerance?patient={%patient}&clinical-status=active
    match: code
    # A worse reaction must reach the record, and not be dropped as already there.
    same-if-given: [verificationStatus.coding, criticality, reaction]
    unless: >-
      %existing.verificationStatus.coding.where(code in ('refuted' | 'entered-in-error')).exists()
  - types: [Immunization]
    when: status = 'completed'
    search: Immunization?patient={%patient}&status=completed
    # The same vaccine on the same day, where it was given.
    match: >-
      vaccineCode.coding.select(system + ' ' + code + ' '
        + %resource.occurrence.ofType(dateTime).toString().substring(0, 10))
    same-if-given: [lotNumber, doseQuantity]
  # Or at the same instant, which in another time zone may be another day.
  - types: [Immunization]
    when: status = 'completed' and occurrence.ofType(dateTime).toString().contains('T')
    search: Immunization?patient={%patient}&status=completed&date={occurrence.ofType(dateTime)}
    match: vaccineCode
    same-if-given: [lotNumber, doseQuantity]

# A slot does not say whose it is, so only the appointment that holds it may free it.
completeness:
  - types: [Slot]
    actions: [update]
    when: "%after.status = 'free'"
    require: >-
      (%originals | %deleted).ofType(Appointment).where(status != 'cancelled')
        .slot.where(('/' + reference).endsWith('/Slot/' + %after.id)).exists()
      and (%created | %updated).ofType(Appointment).where(status != 'cancelled')
        .slot.where(('/' + reference).endsWith('/Slot/' + %after.id)).empty()
    reason: A slot is freed only together with moving or cancelling the appointment that holds it.
  - types: [Slot]
    actions: [update]
    when: "%after.status != 'free'"
    require: >-
      (%created | %updated).ofType(Appointment).where(status != 'cancelled')
        .slot.where(('/' + reference).endsWith('/Slot/' + %after.id)).exists()
      and (%before.status = 'free' or %originals.ofType(Appointment).where(status != 'cancelled')
        .slot.where(('/' + reference).endsWith('/Slot/' + %after.id)).exists())
    reason: A slot is taken only if it is free, and together with the appointment that takes it.

watch:
  - types:
      - AllergyIntolerance
      - Immunization
      - MedicationAdministration
      - MedicationDispense
      - MedicationRequest
      - MedicationStatement
      - NutritionOrder
    actions: [create, update]
    search: AllergyIntolerance?patient={%patient}
    reason: An allergy was recorded or changed.
  - types: [AllergyIntolerance, MedicationRequest]
    actions: [create, update]
    search: MedicationRequest?subject={%patient}&status=active,on-hold
    reason: The active medication orders changed.
  - types: [AllergyIntolerance, MedicationRequest]
    actions: [create, update]
    search: MedicationStatement?subject={%patient}&status=active,intended,on-hold
    reason: What the patient is said to take changed.
