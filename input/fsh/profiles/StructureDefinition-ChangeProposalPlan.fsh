// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalPlan
Parent: Parameters
Id: ChangeProposalPlan
Title: "Change proposal plan"
Description: "What each entry of a proposal would do to the chart as it is now."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPlan"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "It is what $plan answers, and so what any application shows to a reviewer. Two hosts that would make the same changes give plans with the same digest. The operation lists its parameters."
* . obeys cpl-digests and cpl-entry and cpl-sides
* . ^short = "Change proposal plan"
* parameter 1.. MS
* parameter ^short = "The outputs of $plan"

Invariant: cpl-digests
Description: "A plan has one proposal digest and one plan digest."
Severity: #error
* requirements = "A decision is bound to both."
* expression = "parameter.where(name = 'proposal-digest').value.ofType(string) .where(matches('^sha256(-v2)?:[0-9a-f]{64}$') and matches('[^!-~]').not()).count() = 1 and parameter.where(name = 'plan-digest').value.ofType(string) .where(matches('^plan-sha256:[0-9a-f]{64}$') and matches('[^!-~]').not()).count() = 1"

Invariant: cpl-entry
Description: "An entry has one index, outcome, group, risk and summary."
Severity: #error
* requirements = "An application cannot show an entry without them."
* expression = "parameter.where(name = 'entry').all(part.where(name = 'index').value.count() = 1 and part.where(name = 'outcome').value.count() = 1 and part.where(name = 'group').value.count() = 1 and part.where(name = 'risk').value.count() = 1 and part.where(name = 'summary').value.count() = 1)"

Invariant: cpl-sides
Description: "An entry has the before and the after that its outcome calls for."
Severity: #error
* requirements = "What a plan leaves out is written unseen."
* expression = "parameter.where(name = 'entry').all((part.where(name = 'before').resource.count() = 1 or part.where(name = 'outcome').value.ofType(code) .where($this in ('update' | 'rebase' | 'delete' | 'unchanged' | 'exists')).empty()) and (part.where(name = 'after').resource.count() = 1 or part.where(name = 'outcome').value.ofType(code) .where($this in ('create' | 'update' | 'rebase')).empty()))"
