// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: TaskOutputCodes
Id: task-output
Title: "Review Task output"
Description: "What the review and the execution of a proposal produced."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/task-output"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/task-output"
* ^content = #complete
* ^count = 6
* #transaction-response "Transaction response" "The Store's answer to the executed transaction."
* #outcome "Outcome" "Why an attempt failed, or what the comparison after it found."
* #decision "Decision" "A reviewer's decision."
* #provenance "Provenance" "The Provenance that was written together with the changes."
* #write-sent "Write sent" "When the one write to a chart server was about to be sent. It is never sent again."
* #search-lag "Search lag" "The seconds for which a host waited until a search of the chart server found the write, or until it gave up."
