// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalProvenance
Parent: Provenance
Id: ChangeProposalProvenance
Title: "Change proposal Provenance"
Description: "Ties the resources that a proposal wrote to its author, its reviewers and the approved version."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "It travels inside the executed transaction, so the changes never exist without it. Someone who reads the chart can find out from it that software drafted an entry, and who agreed."
* . obeys cpv-source and cpv-verifier and cpv-independent and cpv-ai
* . ^short = "Change proposal Provenance"
* meta 1..
* meta.tag 1..
* meta.tag ^slicing.discriminator[0].type = #value
* meta.tag ^slicing.discriminator[0].path = "$this"
* meta.tag ^slicing.ordered = false
* meta.tag ^slicing.rules = #open
* meta.tag contains record 1..1 MS
* meta.tag[record] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#execution
* meta.tag[record] ^short = "Lets a search find executions"
* extension 1..
* extension ^slicing.discriminator[0].type = #value
* extension ^slicing.discriminator[0].path = "url"
* extension ^slicing.description = "Extensions are always sliced by (at least) url"
* extension ^slicing.ordered = false
* extension ^slicing.rules = #open
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot named snapshot 1..1 MS
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group named group 0..* MS
* target MS
* target ^short = "What was created or patched"
* target ^definition = "Each created resource, by its urn:uuid until the Store rewrites it, and each patched one, as Type/id. A deleted resource is never a target. If nothing else is left, the target is the stored proposal."
* target.extension ^slicing.discriminator[0].type = #value
* target.extension ^slicing.discriminator[0].path = "url"
* target.extension ^slicing.description = "Extensions are always sliced by (at least) url"
* target.extension ^slicing.ordered = false
* target.extension ^slicing.rules = #open
* target.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry named entry 0..1 MS
* recorded MS
* recorded ^short = "When it was executed"
* policy MS
* policy ^short = "URL|revision of the host's policy"
* reason MS
* reason ^short = "AIAST, when AI took part"
* activity 1..
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#apply
* agent 2..
* agent ^slicing.discriminator[0].type = #value
* agent ^slicing.discriminator[0].path = "type"
* agent ^slicing.ordered = false
* agent ^slicing.rules = #open
* agent contains author 1..* MS
* agent[author] ^short = "Who or what wrote the proposal"
* agent[author].type 1..
* agent[author].type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#author
* agent contains verifier 1..* MS
* agent[verifier] ^short = "Each reviewer who approved it"
* agent[verifier].type 1..
* agent[verifier].type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier
* agent[verifier].onBehalfOf ^short = "Who delegated the review, or their organisation"
* agent contains editor 0..* MS
* agent[editor] ^short = "Each reviewer who amended it"
* agent[editor].type 1..
* agent[editor].type = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-participant#editor
* entity 1.. MS
* entity ^short = "The stored proposal, and the decisions"

Invariant: cpv-source
Description: "The proposal that the snapshot names is an entity with the role source."
Severity: #error
* requirements = "A search by entity is how anyone finds out whether a proposal was executed."
* expression = "entity.empty() or extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot').extension.where(url = 'proposal').value .all($this in %resource.entity.where(role = 'source').what.reference.select(replaceMatches('/_history/.*', '')))"

Invariant: cpv-verifier
Description: "Each verifier is a person, named by a literal reference."
Severity: #error
* requirements = "The record exists to show which person answered for the change."
* expression = "agent.where(type.coding.where(system = 'http://terminology.hl7.org/CodeSystem/provenance-participant-type' and code = 'verifier').exists()).who.all(reference.where(matches('(^|/)(Practitioner|PractitionerRole|Patient|RelatedPerson)/[A-Za-z0-9.-]{1,64}(/_history/[A-Za-z0-9.-]{1,64})?$') and matches('[^!-~]').not()).exists())"

Invariant: cpv-independent
Description: "No verifier is also an author."
Severity: #error
* requirements = "An author who approves their own proposal has not been reviewed."
* expression = "agent.where(type.coding.where(system = 'http://terminology.hl7.org/CodeSystem/provenance-participant-type' and code = 'verifier').exists()) .who.reference.all((replaceMatches('/_history/.*', '') in %resource.agent.where(type.coding.where(system = 'http://terminology.hl7.org/CodeSystem/provenance-participant-type' and code = 'author').exists()).who.reference.select(replaceMatches('/_history/.*', ''))).not())"

Invariant: cpv-ai
Description: "When AI took part, an author should be a Device."
Severity: #warning
* requirements = "Those who look for a faulty model's work search for its Device."
* expression = "reason.coding.where(system = 'http://terminology.hl7.org/CodeSystem/v3-ObservationValue' and code = 'AIAST').empty() or agent.where(type.coding.where(system = 'http://terminology.hl7.org/CodeSystem/provenance-participant-type' and code = 'author').exists()) .who.reference.where(matches('(^|/)Device/')).exists()"
