// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ProposalRecordValueSet
Id: proposal-record
Title: "Kind of review record"
Description: "Marks a resource as one of this guide's records, so that a plain search finds it."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-record"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record
