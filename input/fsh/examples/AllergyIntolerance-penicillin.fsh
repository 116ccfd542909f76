// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: AllergyIntolerance-penicillin
InstanceOf: AllergyIntolerance
Usage: #example
* id = "penicillin"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* clinicalStatus = http://terminology.hl7.org/CodeSystem/allergyintolerance-clinical#active "Active"
* type = #allergy
* category[0] = #medication
* criticality = #low
* code
  * coding[0] = http://www.nlm.nih.gov/research/umls/rxnorm#7980 "penicillin G"
  * text = "Penicillin"
* patient.reference = "Patient/amara"
* reaction[0]
  * manifestation[0].text = "Rash"
  * severity = #mild
