// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: ProposalRecordCodes
Id: proposal-record
Title: "Kind of review record"
Description: "Marks a resource as one of this guide's records, so that a plain search finds it."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-record"
* ^content = #complete
* ^count = 4
* #review "Review a change proposal" "A Task that asks for a proposal to be reviewed."
* #envelope "Change proposal envelope" "A DocumentReference that holds a proposal's bytes."
* #decision "Decision" "A Provenance that records an approval or a rejection."
* #execution "Execution" "A Provenance that was written together with a proposal's changes."
