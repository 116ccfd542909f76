// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: RejectionReasonValueSet
Id: rejection-reason
Title: "Rejection reason"
Description: "Why a reviewer declined a proposal, in terms that tell its author what to do better."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/rejection-reason"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/rejection-reason
