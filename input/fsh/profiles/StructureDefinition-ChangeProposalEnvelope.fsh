// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalEnvelope
Parent: DocumentReference
Id: ChangeProposalEnvelope
Title: "Change proposal envelope"
Description: "Holds a proposal's exact bytes, on a server that refuses or alters a stored transaction."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Some servers will not store a transaction Bundle, and others rewrite its references or decimals. They leave an attachment alone. The envelope's versions are then the proposal's versions."
* . obeys cpe-subject
* . ^short = "Change proposal envelope"
* meta.security MS
* meta.security ^short = "The proposal's labels"
* identifier MS
* identifier ^short = "The proposal's identifier"
* status = #current
* status ^short = "current"
* type 1.. MS
* type = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#envelope
* subject MS
* subject only Reference(Patient)
* subject ^short = "The patient whom the proposal concerns"
* content ..1
* content.attachment obeys cpe-plain
* content.attachment ^short = "The proposal"
* content.attachment.contentType 1..
* content.attachment.contentType = #application/fhir+json
* content.attachment.data 1.. MS
* content.attachment.data ^short = "The proposal as JSON in UTF-8"
* content.attachment.url ..0
* content.attachment.url ^definition = "Content that is held elsewhere could change without a new version of the envelope."

Invariant: cpe-subject
Description: "An envelope should name its patient."
Severity: #warning
* requirements = "A server cannot see into the attachment, so only this puts the draft under the patient's access rules."
* expression = "subject.exists()"

Invariant: cpe-plain
Description: "An envelope's data has no extensions."
Severity: #error
* requirements = "An extension can stand in for the data, so that the envelope would hold nothing."
* expression = "data.extension.empty()"
