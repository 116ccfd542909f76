// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: EntryOutcomeCodes
Id: entry-outcome
Title: "Entry outcome"
Description: "What would become of one entry of a proposal."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/entry-outcome"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/entry-outcome"
* ^content = #complete
* ^count = 10
* #create "Create" "The resource would be created."
* #update "Update" "The target would be changed."
* #rebase "Rebase" "The target would be changed, after a harmless edit by someone else."
* #delete "Delete" "The target would be deleted."
* #exists "Exists" "What it would create is already there. Nothing is written."
* #unchanged "Unchanged" "The patch has no effect. Nothing is written."
* #absent "Absent" "What it would delete is not there. Nothing is written."
* #conflict "Conflict" "The chart is no longer as its author saw it. It is blocked."
* #invalid "Invalid" "It does not apply, or its result is not valid. It is blocked."
* #denied "Denied" "Policy does not allow it. It is blocked."
