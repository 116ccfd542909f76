// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: ExecutionResultCodes
Id: execution-result
Title: "Execution result"
Description: "What came of an attempt to execute a proposal. Each result calls for a different next step."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/execution-result"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/execution-result"
* ^content = #complete
* ^count = 8
* #applied "Applied" "This attempt committed."
* #replayed "Replayed" "An earlier attempt had committed, and this one wrote nothing."
* #conflict "Conflict" "The chart or the proposal changed in a way that needs another look."
* #invalid "Invalid" "The result would break a profile, or a rule of the Store."
* #forbidden "Forbidden" "The reviewer may not make these changes."
* #unsafe-store "Unsafe store" "The Store cannot guarantee what this proposal needs, so it was not sent."
* #transient "Transient fault" "The Store was unavailable, and nothing was written."
* #unknown "Unknown" "No answer came. The Task will tell what happened."
