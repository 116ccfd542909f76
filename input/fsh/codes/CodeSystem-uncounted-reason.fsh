// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: UncountedReasonCodes
Id: uncounted-reason
Title: "Reason an approval does not count"
Description: "Why a stored approval is not one of those that a proposal needs."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/uncounted-reason"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/uncounted-reason"
* ^content = #complete
* ^count = 8
* #version "Another version" "It is of another version of the proposal."
* #rejected "Rejected since" "The proposal was rejected after it."
* #plan "Another plan" "It names another plan, or none."
* #groups "Other groups" "It approves other entries."
* #grounds "Other grounds" "What the proposal relies on has changed since."
* #qualification "Not qualified" "It does not record a qualification that is demanded."
* #reviewer "Not a reviewer" "Its agent may not approve this proposal."
* #repeated "Repeated" "The same person's later approval counts in its place."
