// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: ProposalStateCodes
Id: proposal-state
Title: "Proposal state"
Description: "Where a change proposal is in its life, from draft to applied or abandoned."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state"
* ^content = #complete
* ^count = 12
* #draft "Draft" "Stored, and in no queue."
* #pending-review "Pending review" "Waiting for a decision, or for another one where policy asks for several."
* #content-revised "Content revised" "Waiting for a decision on a new version. Decisions on earlier versions do not count."
* #approved "Approved" "Every approval that policy asks for is recorded. Nothing has been written to the chart."
* #executing "Executing" "An Executor has begun, and its transaction has not committed."
* #applied "Applied" "Every group was approved and written."
* #partially-applied "Partially applied" "The approved groups were written. The others were declined, and will never be written."
* #rejected "Rejected" "A reviewer declined it. It may be revised under the same id."
* #expired "Expired" "Its expiry passed before it was applied."
* #superseded "Superseded" "A different proposal took its place."
* #withdrawn "Withdrawn" "It was taken back before it was applied."
* #failed "Failed" "An attempt to execute it ended, and wrote nothing to the chart."
