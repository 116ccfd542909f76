// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalEvidence
Parent: Extension
Id: proposal-evidence
Title: "Proposal evidence"
Description: "Something that the author relied on, as Type/id, Type/id/_history/version, or an absolute URL."
Context: Bundle.meta
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A reviewer checks a proposal against its sources, and a Review host watches them for change. It is a uri because a Reference outside a Bundle's entries cannot be relative."
* . ^short = "Proposal evidence"
* . ^definition = "Something that the author relied on, as Type/id, Type/id/_history/version, or an absolute URL."
* extension ..0
* value[x] 1..
* value[x] only uri
