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
  * documentation = "Must Support: It honours the element when it builds the transaction, fills it in on the records that it writes, and keeps it when it updates a record.\n\n- **safety-1** A decision SHALL be bound to one version of a proposal, to the digest of its content, and to the view that was shown. What is executed SHALL differ from that content only in the ways that this guide lists.\n- **safety-3** Policy SHALL be applied to the elements that a dry run really changes, not to the text of a path. Whatever it does not allow, or cannot evaluate, SHALL be denied.\n- **safety-4** A patch SHALL NOT be applied to a later version than it pins, unless the pinned version can be read and every condition for a rebase holds. A DELETE SHALL NOT be rebased.\n- **safety-5** A create that already exists, a delete whose target has gone, and a patch that changes nothing SHALL be shown as such. If that arises after approval, the proposal SHALL go back to review.\n- **safety-6** The approved groups SHALL be written in one transaction that also makes a pinned update of the commit marker. Whatever revises or ends a proposal SHALL make a pinned update of the same marker.\n- **safety-7** Before its first clinical write to a Store, an Executor SHALL establish, by probes on records of its own that are meant to fail, that transactions are atomic and that pins are honoured for each method that it will use. It SHALL refuse a proposal that it cannot make safe.\n- **safety-8** A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.\n- **safety-9** Decimals, time zones and the extensions of primitives SHALL survive as written. Chart text SHALL be shown as text. Patient data SHALL stay out of logs, and a token SHALL be sent only to the Store that it is for.\n- **changeset-5** An Author SHOULD put the label AIAST in the proposal's meta.security if AI took part in it. The Executor SHALL give AIAST as a reason in the Provenance of a proposal that has the label. They SHALL NOT use the code where no AI took part.\n- **patch-1** A patch SHALL be evaluated as this guide specifies: its operations in order, on its target alone, failing if a path selects too few elements or too many.\n- **patch-2** Applying a patch SHALL leave everything that it does not name exactly as it was. Replacing a primitive's value SHALL keep its id and extensions, unless the new value brings its own.\n- **review-2** A proposal's state SHALL change only along the transitions of the lifecycle, and only by an update that is pinned to the version that was read.\n- **review-3** A proposal SHALL NOT be approved or executed after its expiry, whether or not its Task has been marked expired.\n- **version-1** A digest SHALL be computed from the canonical form that this guide specifies, and SHALL match the published test vectors.\n- **version-2** A record about a proposal SHALL carry its version and digest in the proposal-snapshot extension, and a reader SHALL rely on that rather than on a versioned reference.\n- **version-3** A revision SHALL be a new version under the same id, validated and summarised afresh. A decision SHALL count only for the version and the digest that it names.\n- **drift-1** Drift SHALL be classified against the Store's current state whenever a view is built, and again immediately before execution. Searches for this SHALL bypass caches.\n- **drift-2** Drift SHALL be a conflict if the patch no longer gives a valid result, or if the pinned and the current version differ in a guarded element. Those are the top-level elements that the patch touches or reads, the modifier elements (but for the use of a name, address, contact point or identifier), who or what the resource is about, and its security labels. If the patch puts the resource in force, any difference beyond its notes, narrative and meta SHOULD be a conflict too.\n- **drift-3** If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value SHALL be used only to explain it.\n- **drift-4** For each type of resource that can be ordered twice, policy SHOULD define a search for someone else's equivalent, such as by patient, code and active status. A match SHOULD be shown as already existing.\n- **validation-1** A proposal SHALL be validated against this guide, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-2** A dry run SHALL validate each resource as it would be after the transaction. It SHALL check that each reference which the proposal writes is literal and, if local, resolves, and that none names something which the proposal deletes.\n- **validation-3** Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL deny changes to proposals and the records of their review.\n- **validation-5** Where they are available, the resulting resources SHOULD also be checked by the Store's $validate or on a disposable copy, and their codes and displays by a terminology server.\n- **group-1** Entries SHALL be in one group if one refers to the other by urn:uuid or they have the same entry-group, directly or through other entries. A group SHALL be approved whole or not at all.\n- **group-3** After only some groups are written, the state SHALL be partially-applied, and the other groups SHALL NOT be executed under this proposal.\n- **execution-1** The executed transaction SHALL differ from the approved proposal only by leaving out unapproved groups, entries shown as having no effect, the proposal's own metadata, and what a server assigns to a new resource; by pointing references at a resource shown as existing; by moving a pin in a rebase; by sending a patch in resolved form; and by adding the commit marker, the Provenance and AuditEvents.\n- **execution-2** An Executor SHALL apply each patch itself, and send the result, pinned, as JSON Patch or as a PUT. It MAY send the patch as written only to a Store that passes this guide's patch cases.\n- **execution-3** An Executor SHALL NOT build a PUT from a read that was redacted or subsetted, and SHALL NOT use JSON Patch where the Store would alter a decimal through it.\n- **execution-4** When no answer to a transaction arrives, an Executor SHALL read the commit marker to learn what happened. It SHALL NOT report a failure until it has moved the marker, so that the transaction can no longer commit.\n- **execution-5** An Executor SHALL distinguish a replay, harmless drift, a conflict, an invalid result, a refusal of access and a transient fault. It SHALL retry only after harmless drift or a transient fault, honouring Retry-After, and otherwise return an uncommitted proposal to review with an OperationOutcome.\n- **execution-6** An Executor SHALL check the status of every entry of the response, read back what it wrote, compare that with the dry run, and report any difference.\n- **authority-3** A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a reviewer SHALL confirm the view again.\n- **authority-5** Software SHALL NOT follow a reference, a piece of evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **audit-1** The executed transaction SHALL include a ChangeProposalProvenance whose targets are what it creates and patches.\n- **audit-2** An Executor SHALL record each attempt to execute, each rebase and each deletion in a ChangeProposalAuditEvent, as far as the Store will accept one. These SHALL hold no text from the chart.\n- **audit-3** An Executor SHALL keep the transaction response, if it received one, on the Task or, without a Task, on the decision.\n- **human-3** A Review host MAY seed proposals with known faults, but SHALL do so only in a Store of synthetic data. A canary SHALL NOT be executed, even if it is approved."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Reads the approved version."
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
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #DocumentReference
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
    * documentation = "Reads the approved version from its envelope."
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
        * valueCode = #SHOULD
      * code = #search-type
    * searchParam[0]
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
