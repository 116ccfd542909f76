// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalAuditEvent
Parent: AuditEvent
Id: ChangeProposalAuditEvent
Title: "Change proposal AuditEvent"
Description: "Records an attempt to execute a proposal, a rebase, or a deletion."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A Provenance exists only for what was written and is still there. This covers the rest: attempts that failed, pins that were moved, and resources that are gone. It holds no text from the chart."
* . obeys cpa-event and cpa-result and cpa-proposal and cpa-version
* . ^short = "Change proposal AuditEvent"
* extension 1..
* extension ^slicing.discriminator[0].type = #value
* extension ^slicing.discriminator[0].path = "url"
* extension ^slicing.description = "Extensions are always sliced by (at least) url"
* extension ^slicing.ordered = false
* extension ^slicing.rules = #open
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot named snapshot 1..1 MS
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-result named result 0..1 MS
* type = http://terminology.hl7.org/CodeSystem/audit-event-type#rest
* subtype 1.. MS
* subtype ^short = "execute | rebase | delete, and optionally the RESTful interaction"
* action 1..
* action ^short = "E to execute, U for a rebase, D for a deletion"
* recorded ^short = "When it happened"
* outcome 1.. MS
* agent ^short = "The reviewer under whose authority it ran"
* agent.who 1.. MS
* entity 1..
* entity obeys cpa-name
* entity ^short = "The stored proposal, the patient, and what was rebased or deleted"
* entity.what MS
* entity.what ^short = "A deleted resource is named by identifier, not by reference"
* entity.name MS
* entity.name ^short = "Type/id of what was rebased or deleted, for a search"
* entity.detail MS
* entity.detail ^short = "pinned-version, and for a rebase also rebased-version"

Invariant: cpa-event
Description: "An AuditEvent records one kind of event, with its action: E for execute, U for rebase, D for delete."
Severity: #error
* requirements = "Auditors search by either, and must find the same events."
* expression = "subtype.empty() or action.empty() or (subtype.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event').count() = 1 and subtype.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event') .all((code & ' ' & %resource.action) in ('execute E' | 'rebase U' | 'delete D')))"

Invariant: cpa-result
Description: "An attempt to execute has a result, and its outcome is 0 only if that is applied or replayed."
Severity: #error
* requirements = "If every failure looks alike, people approve again without knowing what went wrong."
* expression = "subtype.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event' and code = 'execute').empty() or outcome.empty() or extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-result').value.ofType(Coding) .where((code = 'applied' or code = 'replayed') = (%resource.outcome = '0')).exists()"

Invariant: cpa-proposal
Description: "The proposal that the snapshot names is one of the entities."
Severity: #error
* requirements = "A proposal's audit trail is found by a search on entity."
* expression = "entity.empty() or extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot').extension.where(url = 'proposal').value.all($this in %resource.entity.what.reference.select(replaceMatches('/_history/.*', '')))"

Invariant: cpa-version
Description: "A rebase or a deletion names its target with the version that was pinned."
Severity: #error
* requirements = "The version is what lets someone read, from history, what was deleted or what had changed."
* expression = "subtype.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event' and (code = 'rebase' or code = 'delete')).empty() or entity.empty() or entity.detail.where(type = 'pinned-version').exists()"

Invariant: cpa-name
Description: "What was rebased or deleted should have its Type/id as its name."
Severity: #warning
* requirements = "A deleted resource cannot be referred to, so only a search by entity-name finds who deleted it."
* expression = "name.exists() or detail.where(type = 'pinned-version').empty()"
