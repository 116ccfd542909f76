// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: TaskInputCodes
Id: task-input
Title: "Review Task input"
Description: "What a review Task notes about its proposal. None of these authorises anything."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/task-input"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/task-input"
* ^content = #complete
* ^count = 18
* #proposal-version "Proposal version" "The version of the stored proposal that is under review."
* #proposal-digest "Proposal digest" "The digest of that version."
* #risk-tier "Risk tier" "The tier when it was last planned. It serves to sort a queue."
* #author "Author" "Someone or something that wrote a version of the proposal."
* #editor "Editor" "A person who amended the proposal, and is not one of its authors."
* #policy "Policy" "The policy under which it was submitted, as its URL, a vertical bar and its revision."
* #policy-source "Policy source" "The text of one revision of that policy, for the hosts that know its format."
* #required-risk-tier "Required risk tier" "The lowest tier that the review may have."
* #required-reviewers "Required reviewers" "The fewest people whose approvals it takes."
* #required-qualification "Required qualification" "A qualification that each of those people has to hold."
* #required-non-editor "Required non-editor" "Someone who amended the proposal may not approve it."
* #required-pin "Required pin" "Any drift is a conflict."
* #required-profile "Required profile" "A profile to which each result of its type has to conform."
* #grounds "Grounds" "Version 0.1's fingerprint of the evidence. The extension of the same name replaces it."
* #grounds-changed "Grounds changed" "Something that the proposal relies on has changed since it was written."
* #canary "Canary" "The fault that was planted in this proposal to test its review. It is never executed."
* #synchronous "Synchronous" "The Task was made at its decision, and has not waited in a queue."
* #chart "Chart server" "The base URL of the server that holds the chart, where that is not the Store."
