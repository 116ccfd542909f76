// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: DemandScope
Parent: Extension
Id: demand-scope
Title: "Demand scope"
Description: "The request.url of the entries to which a demand on a review Task applies."
Context: Task.input
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/demand-scope"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A reviewer who approves only the harmless group need not meet what policy asked of another. It is the URL, and not the entry's position, so that the demand follows its entry through revisions."
* . ^short = "Demand scope"
* . ^definition = "The request.url of the entries to which a demand on a review Task applies."
* extension ..0
* value[x] 1..
* value[x] only string
