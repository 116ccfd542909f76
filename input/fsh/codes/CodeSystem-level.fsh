// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: LevelCodes
Id: level
Title: "Conformance level"
Description: "Core, and the options that a Review host may add to it."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/level"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/level"
* ^content = #complete
* ^count = 6
* #core "Core" "One reviewer approves or rejects a whole proposal. Any drift is a conflict."
* #rebase "Rebase" "A patch still applies after an edit that cannot have changed its meaning."
* #groups "Groups" "A reviewer may approve part of a proposal."
* #several-reviewers "Several reviewers" "A proposal may need more than one approval, given on any host."
* #watch "Watch" "A waiting proposal is flagged when something that it relies on changes."
* #separate-records "Separate records" "The records of review are on one server, and a chart that takes single writes is on another."
