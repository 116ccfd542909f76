// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: TaskInputCodes
Id: task-input
Title: "Review Task input"
Description: "What a review Task notes about its proposal. None of these authorises anything."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/task-input"
* ^version = "0.1.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-02"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/task-input"
* ^content = #complete
* ^count = 8
* #proposal-version "Proposal version" "The version of the stored proposal that is under review."
* #proposal-digest "Proposal digest" "The digest of that version."
* #risk-tier "Risk tier" "The tier when it was last planned. It serves to sort a queue."
* #author "Author" "Someone or something that wrote a version of the proposal."
* #policy "Policy" "The name of the policy under which it was submitted, so that no host reviews it under a default by mistake."
* #grounds "Grounds" "A Review host's own fingerprint of the evidence and of the searches that it watches."
* #grounds-changed "Grounds changed" "Something that the proposal relies on has changed since it was written."
* #canary "Canary" "The fault that was planted in this proposal to test its review. It is never executed."
