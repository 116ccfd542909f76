// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: ProposalActivityCodes
Id: proposal-activity
Title: "Proposal activity"
Description: "What was done with a version of a proposal, as a Provenance records it."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-activity"
* ^content = #complete
* ^count = 3
* #approve "Approve" "A reviewer approved some or all of its groups."
* #reject "Reject" "A reviewer declined all of it."
* #apply "Apply" "An Executor wrote its approved groups to the chart."
