// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: EntryOutcomeValueSet
Id: entry-outcome
Title: "Entry outcome"
Description: "What would become of one entry of a proposal."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/entry-outcome"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/entry-outcome
