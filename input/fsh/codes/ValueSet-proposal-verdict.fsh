// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ProposalVerdictValueSet
Id: proposal-verdict
Title: "Proposal verdict"
Description: "What a reviewer can decide."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-verdict"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^compose.include[0].system = "https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity"
* ^compose.include[0].concept[0].code = #approve
* ^compose.include[0].concept[0].display = "Approve"
* ^compose.include[0].concept[1].code = #reject
* ^compose.include[0].concept[1].display = "Reject"
