// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalBundle
Parent: Bundle
Id: ChangeProposalBundle
Title: "Change proposal"
Description: "A transaction that waits in storage, unexecuted, for a person's approval."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A reviewer can only approve what is certain. This profile takes out of FHIR's transaction everything whose effect is decided at execution, so that each entry names one resource, one version of it, and one change."
* . obeys cp-summary and cp-fullurl-distinct and cp-one-entry and cp-one-create and cp-reference and cp-conditional-reference and cp-reason and cp-evidence and cp-identifier
* . ^short = "Change proposal"
* meta ^short = "What the proposal says about itself"
* meta.extension ^slicing.discriminator[0].type = #value
* meta.extension ^slicing.discriminator[0].path = "url"
* meta.extension ^slicing.description = "Extensions are always sliced by (at least) url"
* meta.extension ^slicing.ordered = false
* meta.extension ^slicing.rules = #open
* meta.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary named summary 0..1 MS
* meta.extension[summary] ^short = "What it would change (required by cp-summary)"
* meta.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason named reason 0..1 MS
* meta.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence named evidence 0..* MS
* meta.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-replaces named replaces 0..* MS
* meta.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author named author 0..1 MS
* meta.security MS
* meta.security ^short = "The labels of what it touches, and AIAST if AI took part"
* implicitRules ..0
* identifier MS
* identifier ^short = "Names the proposal, through all its versions"
* type = #transaction
* type ^short = "transaction"
* entry 1.. MS
* entry obeys cp-fullurl and cp-create-type and cp-patch-body and cp-delete-body and cp-if-none-exist and cp-hidden-reference and cp-intent
* entry ^slicing.discriminator[0].type = #value
* entry ^slicing.discriminator[0].path = "request.method"
* entry ^slicing.ordered = false
* entry ^slicing.rules = #open
* entry ^short = "One create, patch or delete"
* entry.modifierExtension ..0
* entry.fullUrl MS
* entry.fullUrl ^short = "A urn:uuid of its own (required by cp-fullurl)"
* entry.request.modifierExtension ..0
* entry.request.url MS
* entry.request.url ^short = "Type for a POST, otherwise Type/id"
* entry.request.ifNoneMatch ..0
* entry.request.ifModifiedSince ..0
* entry.request.ifMatch MS
* entry.request.ifMatch ^short = "The pin, which is the version that the author read"
* entry.request.ifNoneExist MS
* entry.request.ifNoneExist ^short = "Makes a create safe to replay"
* entry contains patch 0..* MS
* entry[patch] ^short = "A change to one existing resource"
* entry[patch].resource MS
* entry[patch].resource only https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPatch
* entry[patch].request 1..
* entry[patch].request.method MS
* entry[patch].request.method = #PATCH
* entry.extension ^slicing.discriminator[0].type = #value
* entry.extension ^slicing.discriminator[0].path = "url"
* entry.extension ^slicing.description = "Extensions are always sliced by (at least) url"
* entry.extension ^slicing.ordered = false
* entry.extension ^slicing.rules = #open
* entry.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent named intent 0..1 MS
* entry.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group named group 0..1
* entry.extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-expected-value named expectedValue 0..*
* entry.resource MS
* entry.resource ^short = "The resource to create, or the patch"
* entry.request obeys cp-method and cp-url and cp-pin and cp-precondition and cp-request-plain and cp-replay
* entry.request ^short = "What to do, and to what"
* entry.request.method MS
* entry.request.method ^short = "POST | PATCH | DELETE"

Invariant: cp-summary
Description: "A proposal has a summary."
Severity: #error
* requirements = "A work queue shows the summary, and the Task takes its description from it."
* expression = "meta.extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary').exists()"

Invariant: cp-fullurl-distinct
Description: "No two entries have the same fullUrl."
Severity: #error
* requirements = "A reference to it would be ambiguous. R4's own rule lets it repeat if the resources' versions differ."
* expression = "entry.fullUrl.isDistinct()"

Invariant: cp-one-entry
Description: "No two entries have the same target."
Severity: #error
* requirements = "FHIR fails a transaction that names a resource twice, and both entries could not hold their pin."
* expression = "entry.request.where(method != 'POST').url.isDistinct()"

Invariant: cp-one-create
Description: "No two creates of one type have the same ifNoneExist."
Severity: #error
* requirements = "The second would be taken for a replay of the first, and be dropped or refused."
* expression = "entry.request.where(ifNoneExist.exists()).select(url & '?' & ifNoneExist).isDistinct()"

Invariant: cp-reference
Description: "A urn:uuid reference names a POST entry of this proposal."
Severity: #error
* requirements = "A server rewrites only those. Any other would be stored as a reference to nothing."
* expression = "%resource.entry.resource.descendants().ofType(Reference).reference.where(toString().startsWith('urn:uuid:')).all($this in %resource.entry.where(request.method = 'POST').fullUrl)"

Invariant: cp-conditional-reference
Description: "No reference is a search."
Severity: #error
* requirements = "It is resolved at execution, so it may come to name a patient whom the reviewer never saw."
* expression = "%resource.entry.resource.descendants().ofType(Reference).reference.where(toString().contains('?')).empty()"

Invariant: cp-reason
Description: "A proposal should give its reason."
Severity: #warning
* requirements = "A reviewer judges a change by its purpose, which the diff cannot show."
* expression = "meta.extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason').exists()"

Invariant: cp-evidence
Description: "A proposal should point at its evidence."
Severity: #warning
* requirements = "A reviewer who can see the source can catch a misreading, or an instruction planted in it."
* expression = "meta.extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence').exists()"

Invariant: cp-identifier
Description: "A proposal should have an identifier, with a system and a value."
Severity: #warning
* requirements = "It lets a proposal that is submitted twice be recognised, and queued once."
* expression = "identifier.system.exists() and identifier.value.exists()"

Invariant: cp-fullurl
Description: "Every entry has a fullUrl that is a urn:uuid."
Severity: #error
* requirements = "It names the entry before anything has an id. HL7's validator also refuses a relative reference in an entry that has no fullUrl."
* expression = "fullUrl.where(length() = 45 and matches('^urn:uuid:[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}')).exists()"

Invariant: cp-create-type
Description: "A POST carries a resource of the type in its URL."
Severity: #error
* requirements = "Otherwise policy could judge one type while the server creates another."
* expression = "request.where(method = 'POST').empty() or (resource.type().name = request.url).where($this).exists() or request.url.where(matches('^[A-Z][A-Za-z]+$') and matches('[^!-~]').not()).empty()"

Invariant: cp-patch-body
Description: "A PATCH carries a FHIRPath Patch, which is a Parameters resource."
Severity: #error
* requirements = "JSON Patch picks a list item by its position, so after an edit by someone else it changes the wrong one without complaint."
* expression = "request.where(method = 'PATCH').empty() or resource.ofType(Parameters).exists()"

Invariant: cp-delete-body
Description: "A DELETE carries no resource."
Severity: #error
* requirements = "A reviewer could take it for the resource that is to be deleted, though the server ignores it."
* expression = "resource.empty() or request.where(method = 'DELETE').empty()"

Invariant: cp-if-none-exist
Description: "ifNoneExist searches for exactly one identifier, which the resource carries."
Severity: #error
* requirements = "It is there to recognise a replay. Any wider search could match someone else's resource, and the approved create would silently not happen."
* expression = "request.ifNoneExist.empty() or request.where(method = 'POST').empty() or resource.empty() or (request.ifNoneExist.where(matches('^identifier=[A-Za-z0-9._~:/@-]+[|][A-Za-z0-9._~:/@-]+$') and matches('[^!-~]').not()) in resource.identifier.select('identifier=' + system + '|' + value)) .where($this).exists()"

Invariant: cp-hidden-reference
Description: "In a patch's value, a urn:uuid or a search is never written as a plain string."
Severity: #error
* requirements = "Outside a Reference it escapes the rules on references, and the grouping of entries. Some servers resolve it there and others do not."
* expression = "resource.ofType(Parameters).parameter.part.where(name = 'value') .all(descendants().where($this is string or $this is uri).where(toString().matches('urn:uuid:|^[A-Z][A-Za-z]+[?][^ =]+=')).count() = descendants().ofType(Reference).reference.where(toString().matches('urn:uuid:|^[A-Z][A-Za-z]+[?][^ =]+=')).count())"

Invariant: cp-intent
Description: "Each entry should have a line that says what it changes."
Severity: #warning
* requirements = "An entry without one is easily overlooked beside those that have one."
* expression = "extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent').exists()"

Invariant: cp-method
Description: "An entry is a POST, a PATCH or a DELETE."
Severity: #error
* requirements = "A PUT resubmits every field, so it hides the one that was meant and undoes other people's edits. A read changes nothing, so there is nothing to approve."
* expression = "method.all($this = 'POST' or $this = 'PATCH' or $this = 'DELETE')"

Invariant: cp-url
Description: "The URL of a POST is exactly a type, and that of a PATCH or DELETE is exactly Type/id."
Severity: #error
* requirements = "A query picks its targets at execution, an operation can do anything, and an absolute URL or an id of dots leads somewhere else. In each case the reviewer cannot know what would be written."
* expression = "iif(method = 'POST', url.all(matches('^[A-Z][A-Za-z]+$')), url.all(matches('^[A-Z][A-Za-z]+/[A-Za-z0-9.-]{1,64}$'))) and url.all(matches('[^!-~]|/[.]{1,2}$').not())"

Invariant: cp-pin
Description: "A PATCH or DELETE pins the one version that its author read."
Severity: #error
* requirements = "The pin says what the author saw. Without it nobody can tell whether the record has changed since, or what the old value was."
* expression = "method.where($this = 'PATCH' or $this = 'DELETE').empty() or ifMatch.select(toString()).where(matches('^W/\"[A-Za-z0-9.-]{1,64}\"$') and matches('[^!-~]').not()).exists()"

Invariant: cp-precondition
Description: "A POST has no ifMatch, and only a POST has ifNoneExist."
Severity: #error
* requirements = "Servers disagree on a condition that does not fit its method, and most ignore it."
* expression = "iif(method = 'POST', ifMatch.empty(), ifNoneExist.empty())"

Invariant: cp-request-plain
Description: "A request's method, url, ifMatch and ifNoneExist have no extensions."
Severity: #error
* requirements = "An extension can stand in for the value, so that a pin would seem present and pin nothing."
* expression = "method.extension.empty() and url.extension.empty() and ifMatch.extension.empty() and ifNoneExist.extension.empty()"

Invariant: cp-replay
Description: "A POST should be conditional on an identifier that belongs to this proposal."
Severity: #warning
* requirements = "It lets anyone see that this create has already happened, even without the review's records."
* expression = "ifNoneExist.exists() or method.where($this = 'POST').empty()"
