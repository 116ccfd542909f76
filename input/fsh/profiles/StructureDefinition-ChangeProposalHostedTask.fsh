// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalHostedTask
Parent: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask
Id: ChangeProposalHostedTask
Title: "Hosted review Task"
Description: "A review Task as a Review host leaves it, which says exactly what is under review."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "An Author may write a bare Task. Before anything is decided, a host adds what another host needs to find that Task, and to tell whether its proposal has been revised. It does so in its first update."
* . obeys cph-code
* . ^short = "Hosted review Task"
* identifier 1..
* businessStatus 1..
* lastModified 1..
* input 2..
* input[version] 1..
* input[digest] 1..

Invariant: cph-code
Description: "The code includes this guide's code for a review."
Severity: #error
* requirements = "It tells a review from any other Task, without reading its focus."
* expression = "code.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record' and code = 'review').exists()"
