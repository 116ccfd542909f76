// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalDecision
Parent: Provenance
Id: ChangeProposalDecision
Title: "Change proposal decision"
Description: "Records that one reviewer approved or rejected one version of a proposal, and what they saw."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Years later someone will ask who agreed to a change, and to what exactly. A decision answers that. It is written once and never updated. It is evidence, and never by itself the authority to write."
* . obeys cpd-target and cpd-groups and cpd-plan and cpd-plain and cpd-reason
* . ^short = "Change proposal decision"
* meta 1..
* meta.security MS
* meta.security ^short = "The proposal's labels"
* meta.tag 1..
* meta.tag ^slicing.discriminator[0].type = #value
* meta.tag ^slicing.discriminator[0].path = "$this"
* meta.tag ^slicing.ordered = false
* meta.tag ^slicing.rules = #open
* meta.tag contains record 1..1 MS
* meta.tag[record] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#decision
* meta.tag[record] ^short = "Lets a search find decisions, since R4 cannot search by activity"
* extension 2..
* extension ^slicing.discriminator[0].type = #value
* extension ^slicing.discriminator[0].path = "url"
* extension ^slicing.description = "Extensions are always sliced by (at least) url"
* extension ^slicing.ordered = false
* extension ^slicing.rules = #open
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot named snapshot 1..1 MS
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash named viewHash 1..1 MS
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group named group 0..* MS
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier named riskTier 0..1
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/plan-digest named planDigest 0..1 MS
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds named grounds 0..* MS
* target MS
* target ^short = "The stored proposal, and its Task"
* occurred[x] only Period
* occurred[x] ^short = "From when the view was shown until the decision"
* occurred[x] ^definition = "The start is when the view was shown. It is left out if the host does not know."
* recorded MS
* recorded ^short = "When the decision was made"
* policy MS
* policy ^short = "URL|revision of the host's policy"
* reason MS
* reason ^short = "Why it was rejected, or a comment"
* activity 1.. MS
* activity from https://fhir-change-proposals.github.io/ig/ValueSet/proposal-verdict (required)
* activity obeys cpd-verdict
* activity ^short = "approve | reject"
* agent ..1
* agent ^short = "The reviewer. Each reviewer makes a decision of their own"
* agent.type 1..
* agent.type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier
* agent.role MS
* agent.role ^short = "Each qualification that the host vouched for, as a Coding"
* agent.who MS
* agent.who only Reference(Practitioner or PractitionerRole or Patient or RelatedPerson)
* agent.who obeys cpd-reviewer
* agent.onBehalfOf ^short = "Who delegated the review, or their organisation"

Invariant: cpd-target
Description: "A decision's targets include the proposal that its snapshot names."
Severity: #error
* requirements = "Decisions are found by target, so this one would be missed, or counted for another proposal."
* expression = "extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot').extension.where(url = 'proposal').value.all($this in %resource.target.reference.select(replaceMatches('/_history/.*', '')))"

Invariant: cpd-groups
Description: "An approval lists the groups that it approves, and a rejection lists none."
Severity: #error
* requirements = "If no list meant \"everything\", a list that was lost would widen the approval."
* expression = "activity.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity' and code = iif(%resource.extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group').exists(), 'reject', 'approve')) .empty() or activity.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity').count() > 1"

Invariant: cpd-plan
Description: "An approval has a plan digest, unless it is from version 0.1."
Severity: #error
* requirements = "Without one, no host can tell whether it is an approval of the changes as they would be now."
* expression = "extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group').empty() or extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot').extension.where(url = 'digest').value.ofType(string) .where(matches('^sha256-v2:')).empty() or extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/plan-digest').value.ofType(string) .where(matches('^plan-sha256:[0-9a-f]{64}$') and matches('[^!-~]').not()).exists()"

Invariant: cpd-plain
Description: "The view hash and the parts of an approved group have no extensions on their values."
Severity: #error
* requirements = "An extension can stand in for a value, so that the decision would not say what was seen or approved."
* expression = "extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash').value.extension.empty() and extension.where(url = 'https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group').extension.value.extension.empty()"

Invariant: cpd-reason
Description: "A rejection has a coded reason."
Severity: #error
* requirements = "Coded reasons can be counted, and they are how an author gets better."
* expression = "activity.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity' and code = 'reject').empty() or reason.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/rejection-reason').exists()"

Invariant: cpd-verdict
Description: "A decision has one verdict."
Severity: #error
* requirements = "One that both approved and rejected would count as whichever a reader looked for first."
* expression = "coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity').count() = 1 and coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity' and (code = 'approve' or code = 'reject')).exists()"

Invariant: cpd-reviewer
Description: "The reviewer is a person, named by a literal reference."
Severity: #error
* requirements = "Review by software is no review, and a name alone cannot be held to account."
* expression = "reference.where(matches('(^|/)(Practitioner|PractitionerRole|Patient|RelatedPerson)/[A-Za-z0-9.-]{1,64}(/_history/[A-Za-z0-9.-]{1,64})?$') and matches('[^!-~]').not()).exists()"
