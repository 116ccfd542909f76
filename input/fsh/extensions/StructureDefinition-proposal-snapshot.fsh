// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalSnapshot
Parent: Extension
Id: proposal-snapshot
Title: "Proposal snapshot"
Description: "One version of one stored proposal, with the digest of its content."
Context: Provenance, AuditEvent
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A record must say exactly which content it is about. Some servers strip the version from a Reference, and a version alone does not prove that the content is unaltered."
* . ..1
* . obeys cps-proposal and cps-digest and cps-plain
* . ^short = "Proposal snapshot"
* . ^definition = "One version of one stored proposal, with the digest of its content."
* extension 3..
* extension contains proposal 1..1
* extension[proposal] ^short = "Bundle/id or DocumentReference/id"
* extension[proposal] ^definition = "The stored proposal, or its envelope, without a version."
* extension[proposal].extension ..0
* extension[proposal].value[x] 1..
* extension[proposal].value[x] only uri
* extension contains version 1..1
* extension[version] ^short = "Its meta.versionId"
* extension[version] ^definition = "The version that the Store gave to the stored proposal, or to its envelope."
* extension[version].extension ..0
* extension[version].value[x] 1..
* extension[version].value[x] only id
* extension contains digest 1..1
* extension[digest] ^short = "The digest of the proposal"
* extension[digest] ^definition = "The digest of the proposal Bundle in that version, and never of its envelope."
* extension[digest].extension ..0
* extension[digest].value[x] 1..
* extension[digest].value[x] only string
* value[x] ..0

Invariant: cps-proposal
Description: "A snapshot names a Bundle or a DocumentReference, as Type/id without a version."
Severity: #error
* requirements = "The proposal is on the same Store as its records, and the version has a part of its own."
* expression = "extension.where(url = 'proposal').value.ofType(uri) .all(matches('^(Bundle|DocumentReference)/[A-Za-z0-9.-]{1,64}$') and matches('[^!-~]').not())"

Invariant: cps-digest
Description: "A digest is sha256-v2:, or from version 0.1 sha256:, followed by 64 lower-case hexadecimal digits."
Severity: #error
* requirements = "Digests are compared as text, so there is one way to write each."
* expression = "extension.where(url = 'digest').value.ofType(string) .all(matches('^sha256(-v2)?:[0-9a-f]{64}$') and matches('[^!-~]').not())"

Invariant: cps-plain
Description: "A snapshot's version has no extensions."
Severity: #error
* requirements = "An extension can stand in for the value, so that the record would name no version."
* expression = "extension.where(url = 'version').value.extension.empty()"
