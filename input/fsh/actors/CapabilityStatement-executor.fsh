// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-executor
InstanceOf: CapabilityStatement
Usage: #definition
* id = "executor"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/executor"
* version = "0.1.0"
* name = "ExecutorActor"
* title = "Executor"
* status = #draft
* experimental = false
* date = "2027-01-02"
* publisher = "The fhir-change-proposals project"
* description = "Software that turns an approval into one transaction, under the reviewer's authority. It is often part of the Review host."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * documentation = "Must Support: It honours the element when it builds the transaction, fills it in on the records that it writes, and keeps it when it updates a record.\n\n- **safety-1** A decision SHALL be bound to one version of a proposal, to its digest, and to the view that was shown. Only that content SHALL be executed. An approval SHALL NOT go ahead if the target of a medium- or high-risk entry has been edited since the view, other than in its bookkeeping.\n- **safety-3** Policy SHALL be applied to the elements that a dry run really changes, not to the text of a path. Whatever it does not allow, or cannot evaluate, SHALL be denied.\n- **safety-4** A patch SHALL NOT be applied to a later version than it pins unless its outcome is rebase. A DELETE SHALL NOT be rebased.\n- **safety-5** An entry that would have no effect SHALL be shown as such. If it loses its effect after approval, the proposal SHALL go back to review.\n- **safety-6** The approved groups SHALL be written in one transaction that also makes a pinned update of the commit marker. Whatever revises or ends a proposal SHALL make a pinned update of the same marker.\n- **safety-7** Before its first clinical write to a Store, an Executor SHALL probe that transactions are atomic and that pins are honoured for each method that it will use. It SHALL refuse a proposal that it cannot make safe.\n- **safety-8** A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.\n- **safety-9** Decimals, time zones and the extensions of primitives SHALL survive as written. Patient data SHALL stay out of logs, and a token SHALL be sent only to its own Store. Chart text SHALL be shown as text.\n- **changeset-5** If AI took part, an Author SHOULD put AIAST in the proposal's meta.security, and the Executor SHALL repeat that label as a reason in the Provenance. Otherwise they SHALL NOT use it.\n- **patch-1** A patch SHALL be evaluated on its target alone, as this guide specifies.\n- **patch-2** A patch SHALL leave all that it does not name exactly as it was. Replacing a primitive's value SHALL keep its id and extensions, unless the new value brings its own.\n- **review-2** A proposal's state SHALL change only along the lifecycle's transitions, by an update that is pinned to the version read.\n- **review-3** A proposal SHALL NOT be approved or executed after its expiry, whatever its Task's state.\n- **version-1** A digest SHALL be computed from this guide's canonical form, as the test vectors are.\n- **version-2** A record about a proposal SHALL carry its version and digest in proposal-snapshot, and a reader SHALL rely on that.\n- **version-3** A revision SHALL be a new version under the same id. A decision SHALL count only for the version and digest that it names.\n- **drift-1** Drift SHALL be classified against the Store's current state, bypassing caches, whenever a view is built and again immediately before execution.\n- **drift-2** Drift SHALL be a conflict if the pinned and the current version differ in a guarded element, or the patch no longer makes the same changes with a valid result.\n- **drift-3** If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value SHALL be used only to explain it.\n- **drift-4** For each type that can be ordered twice, policy SHOULD define a duplicate search, such as by patient, code and active status. A match that differs in what is ordered, such as the dose, SHALL NOT be shown as already existing. The search SHALL also be run for a patch that brings a record within it.\n- **drift-6** After a commit an Executor SHALL run the duplicate searches again, and report any new match to the reviewer and on the Task.\n- **validation-1** A proposal SHALL be validated, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-2** A dry run SHALL validate each resource as it would be afterwards, and check that each reference written is literal and, if local, names something that will exist.\n- **validation-3** Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL deny changes to proposals and the records of their review.\n- **validation-5** Where they are available, the Store's $validate or a disposable copy SHOULD check the results, and a terminology server their codes and displays.\n- **group-1** Entries SHALL be in one group if one holds the other's urn:uuid or they share an entry-group, directly or through other entries. A group SHALL be approved whole or not at all.\n- **group-3** After only some groups are written, the state SHALL be partially-applied, and the others SHALL NOT be executed under this proposal.\n- **execution-1** The executed transaction SHALL differ from the approved proposal only by leaving out unapproved groups, entries shown as having no effect, the proposal's own metadata, and what a server assigns to a new resource; by pointing references at a resource shown as existing; by moving a pin in a rebase; by resolving patches; and by adding the commit marker, the Provenance and AuditEvents.\n- **execution-2** An Executor SHALL apply each patch itself, and send a pinned JSON Patch or PUT that gives the same result. It MAY send the patch as written only to a Store that passes this guide's patch cases.\n- **execution-3** An Executor SHALL NOT build a PUT from a partial record, nor use a JSON Patch that is not exact on this Store.\n- **execution-4** When no answer arrives, an Executor SHALL read the commit marker. It SHALL NOT report a failure until it has moved the marker, so that the transaction can no longer commit.\n- **execution-5** An Executor SHALL tell apart the results of an attempt that this guide lists. It SHALL resend only after harmless drift, a transient fault or no answer, honouring Retry-After, and otherwise return an uncommitted proposal to review.\n- **execution-6** An Executor SHALL check the status of every entry of the response, read back what it wrote, and report any difference from the dry run.\n- **execution-7** After claiming its marker, an Executor SHALL search by the proposal's identifier for another, and stand down if one is approved, executing or applied, even in part.\n- **authority-3** A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a reviewer SHALL confirm the view again.\n- **authority-5** Software SHALL NOT follow a reference, evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **authority-6** A Review host MAY let a reviewer amend a proposal and then approve it, unless policy demands otherwise. They SHALL then be recorded as its editor, on the Task and in the Provenance.\n- **audit-1** The executed transaction SHALL include a ChangeProposalProvenance for what it creates and patches.\n- **audit-2** An Executor SHALL record each attempt, rebase and deletion in a ChangeProposalAuditEvent, if the Store accepts one. These SHALL hold no text from the chart.\n- **audit-3** An Executor SHALL keep the transaction response, if it received one, on the commit marker.\n- **human-3** A Review host MAY seed canaries, which are proposals with known faults, but only in a Store of synthetic data. A canary SHALL NOT be executed, even if approved."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Reads the approved version, and finds any second copy of the proposal."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #vread
    * interaction[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "identifier"
      * type = #token
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #DocumentReference
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
    * documentation = "Does the same with envelopes."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #vread
    * interaction[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "identifier"
      * type = #token
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * documentation = "Updates the Task, pinned, as the commit marker. Not needed for synchronous review."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #update
    * interaction[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "identifier"
      * type = #token
  * resource[3]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Provenance
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance"
    * documentation = "Writes the Provenance of the changes. In synchronous review the decision is the commit marker."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #create
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
    * interaction[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #update
    * interaction[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "target"
      * type = #reference
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "_tag"
      * type = #token
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "entity"
      * type = #reference
  * resource[4]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #AuditEvent
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent"
    * documentation = "Records attempts, rebases and deletions."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #create
  * resource[5]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Basic
    * documentation = "Probes the Store with records of its own, which concern no patient."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #create
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
    * interaction[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #update
    * interaction[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #delete
    * interaction[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * code = #patch
  * interaction[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * code = #transaction
  * interaction[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #MAY
    * code = #batch
