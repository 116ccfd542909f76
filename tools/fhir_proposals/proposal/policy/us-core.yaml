# The starter, and US Core's profile for whatever is created or changed. Use it with
# `extends: us-core`, and load a version of hl7.fhir.us.core. A profile that some versions lack is
# optional.
version: 1
extends: starter

profiles:
  - types: [Patient]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-patient
  - types: [AllergyIntolerance]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-allergyintolerance
  - types: [CarePlan]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-careplan
  - types: [CareTeam]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-careteam
  - types: [DocumentReference]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-documentreference
  - types: [Encounter]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-encounter
  - types: [Goal]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-goal
  - types: [Immunization]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-immunization
  - types: [Location]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-location
  - types: [Medication]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-medication
  - types: [MedicationRequest]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-medicationrequest
  - types: [Organization]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-organization
  - types: [Practitioner]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-practitioner
  - types: [PractitionerRole]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-practitionerrole
  - types: [Procedure]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-procedure
  - types: [Coverage]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-coverage
    optional: true
  - types: [MedicationDispense]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-medicationdispense
    optional: true
  - types: [QuestionnaireResponse]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-questionnaireresponse
    optional: true
  - types: [RelatedPerson]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-relatedperson
    optional: true
  - types: [ServiceRequest]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-servicerequest
    optional: true
  - types: [Specimen]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-specimen
    optional: true
  - types: [Condition]
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-condition
    optional: true
  - types: [Condition]
    when: category.coding.where(code = 'encounter-diagnosis').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-condition-encounter-diagnosis
    optional: true
  - types: [Condition]
    when: category.coding.where(code = 'encounter-diagnosis').empty()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-condition-problems-health-concerns
    optional: true
  - types: [Device]
    when: udiCarrier.exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-implantable-device
  - types: [DiagnosticReport]
    when: category.coding.where(code = 'LAB').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-diagnosticreport-lab
  - types: [DiagnosticReport]
    when: category.coding.where(code = 'LAB').empty()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-diagnosticreport-note
  - types: [Observation]
    when: category.coding.where(code in ('laboratory' | 'vital-signs')).empty()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-simple-observation
    optional: true
  - types: [Observation]
    when: category.coding.where(code = 'laboratory').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-observation-lab
  - types: [Observation]
    when: category.coding.where(code = 'vital-signs').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-vital-signs
    optional: true
  - types: [Observation]
    when: category.coding.where(code = 'survey').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-observation-screening-assessment
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '85354-9').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-blood-pressure
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '39156-5').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-bmi
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '8302-2').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-body-height
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '8310-5').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-body-temperature
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '29463-7').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-body-weight
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '9843-4').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-head-circumference
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '8867-4').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-heart-rate
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '59408-5').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-pulse-oximetry
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '9279-1').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-respiratory-rate
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '8289-1').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/head-occipital-frontal-circumference-percentile
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '59576-9').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/pediatric-bmi-for-age
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '77606-2').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/pediatric-weight-for-height
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '72166-2').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-smokingstatus
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '11341-5').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-observation-occupation
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '86645-9').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-observation-pregnancyintent
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '82810-3').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-observation-pregnancystatus
    optional: true
  - types: [Observation]
    when: code.coding.where(system = 'http://loinc.org' and code = '76690-7').exists()
    profile: http://hl7.org/fhir/us/core/StructureDefinition/us-core-observation-sexual-orientation
    optional: true
