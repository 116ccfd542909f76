// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-executor
InstanceOf: CapabilityStatement
Usage: #definition
* id = "executor"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/executor"
* version = "0.2.0"
* name = "ExecutorActor"
* title = "Executor"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Software that turns an approval into one transaction, under the reviewer's authority. It runs within a Review host's $decide, and is tested through that."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * security
    * service[0] = http://terminology.hl7.org/CodeSystem/restful-security-service#SMART-on-FHIR
    * description = "It acts under the reviewer's token. See [the scopes](https://fhir-change-proposals.github.io/ig/security.html#smart)."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Confirms that the proposal is still at the approved version."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #DocumentReference
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
    * documentation = "Does the same with an envelope."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #read
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
    * documentation = "Updates the Task, pinned, as the commit marker, and looks for a rival."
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
      * definition = "http://hl7.org/fhir/SearchParameter/Task-identifier"
      * type = #token
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "focus"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-focus"
      * type = #reference
    * versioning = #versioned-update
  * resource[3]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Provenance
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance"
    * documentation = "Writes the Provenance of the changes, and looks for an earlier one."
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
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "entity"
      * definition = "http://hl7.org/fhir/SearchParameter/Provenance-entity"
      * type = #reference
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "_tag"
      * definition = "http://hl7.org/fhir/SearchParameter/Resource-tag"
      * type = #token
  * resource[4]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #AuditEvent
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent"
    * documentation = "Records attempts, rebases and deletions, where the Store accepts them."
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
  * documentation = "Must Support: It honours the element when it builds the transaction, fills it in on the records that it writes, and keeps it when it updates a record.\n\n- **safety-1** (core) A decision SHALL be bound to one version of a proposal, to its digest, and to the view that was shown. Only that content SHALL be executed. An approval SHALL NOT go ahead if a target has been edited since the view, except as the Rebase option allows.\n- **safety-3** (core) Policy SHALL be applied to the elements that a dry run really changes, not to the text of a path. Whatever it does not allow, or cannot evaluate, SHALL be denied.\n- **safety-4** (core) A patch SHALL NOT be applied to a later version than it pins, except as the Rebase option allows. A DELETE SHALL NOT be rebased.\n- **safety-5** (core) An entry that would have no effect SHALL be shown as such. If it has lost its effect when it is planned again, the proposal SHALL go back to review.\n- **safety-6** (core) An approval SHALL follow this guide's seven steps. The approved entries SHALL be written in one transaction that also makes a pinned update of the Task, or as the Separate records option specifies. Whatever revises or ends a proposal SHALL make a pinned update of the same Task.\n- **safety-7** (core) Before it writes to a chart, an Executor SHALL know from a test of that Store, its own or its operator's, that transactions are atomic and that pins are honoured for each method that it will use. It SHALL refuse a proposal that it cannot make safe.\n- **safety-8** (core) A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.\n- **safety-9** (core) Decimals, time zones and the extensions of primitives SHALL survive as written. Patient data SHALL stay out of logs, and a token SHALL be sent only to the servers that it is for. Chart text SHALL be shown as text.\n- **changeset-5** (core) If AI took part, an Author SHOULD put AIAST in the proposal's meta.security, and the Executor SHALL repeat that label as a reason in the Provenance. Otherwise they SHALL NOT use it.\n- **patch-1** (core) A patch SHALL be evaluated on its target alone, as this guide specifies. Every path in the Core subset SHALL be evaluated.\n- **patch-2** (core) A patch SHALL leave all that it does not name exactly as it was. Replacing a primitive's value SHALL keep its id and extensions, unless the new value brings its own, except those that say that it has no value. The view SHOULD warn of any that stays on a changed value.\n- **review-2** (core) A proposal's state SHALL change only along the lifecycle's transitions, by an update that is pinned to the version read.\n- **review-3** (core) A proposal SHALL NOT be approved or executed after its expiry, whatever its Task's state.\n- **review-7** (core) A decision SHALL NOT be updated or deleted by the software that reviews or executes.\n- **version-1** (core) A digest SHALL be computed from this guide's canonical form, as the test vectors are. A stored digest SHALL be verified under its own prefix.\n- **version-2** (core) A record about a proposal SHALL carry its version and digest in proposal-snapshot, and a reader SHALL rely on that.\n- **version-3** (core) A revision SHALL be a new version under the same id. A decision SHALL count only for the version and digest that it names.\n- **drift-1** (core) Drift SHALL be classified against the Store's current state, bypassing caches, whenever a view is built and again immediately before execution.\n- **drift-2** (rebase) Drift SHALL be a conflict if the pinned and the current version differ in a guarded element, or the patch no longer makes the same changes with a valid result.\n- **drift-3** (rebase) If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value SHALL be used only to explain it.\n- **drift-4** (core) For each type that can be ordered twice, policy SHOULD define a duplicate search, such as by patient, code and active status. A match that differs in what is ordered, such as the dose, SHALL NOT be shown as already existing. The search SHALL also be run for a patch that brings a record within it.\n- **drift-6** (core) After a commit an Executor SHALL run the duplicate searches again, and report any new match to the reviewer and on the Task.\n- **validation-1** (core) A proposal SHALL be validated, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-2** (core) A dry run SHALL validate each resource as it would be afterwards, and check that each reference written is literal and, if local, names something that will exist.\n- **validation-3** (core) Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL deny changes to proposals and the records of their review.\n- **validation-5** (core) Where they are available, the Store's $validate or a disposable copy SHOULD check the results, and a terminology server their codes and displays.\n- **group-1** (groups) Entries SHALL be in one group if one holds the other's urn:uuid or they share an entry-group, directly or through other entries. A group SHALL be approved whole or not at all.\n- **group-3** (groups) After only some groups are written, the state SHALL be partially-applied, and the others SHALL NOT be executed under this proposal.\n- **execution-1** (core) The executed transaction SHALL differ from the approved proposal only by leaving out unapproved groups, entries shown as having no effect, the proposal's own metadata, ifNoneExist, and what a server assigns to a new resource; by its order; by pointing references at a resource shown as existing; by moving a pin in a rebase; by resolving patches; and by adding the Task, the Provenance and AuditEvents.\n- **execution-2** (core) An Executor SHALL apply each patch itself, and send a pinned JSON Patch or PUT that gives the same result.\n- **execution-3** (core) An Executor SHALL NOT build a PUT from a partial record, nor use a JSON Patch that is not exact on this Store.\n- **execution-4** (core) When no answer arrives, an Executor SHALL read the Task. It SHALL NOT report a failure until it has moved the Task, so that the transaction can no longer commit.\n- **execution-5** (core) An Executor SHALL tell apart the results of an attempt that this guide lists. It SHALL resend only after harmless drift, a transient fault or no answer, honouring Retry-After, and otherwise return an uncommitted proposal to review.\n- **execution-6** (core) An Executor SHALL check the status of every entry of the response, read back what it wrote, and report any difference from the dry run.\n- **execution-7** (core) After claiming its Task, an Executor SHALL search for another Task or an execution of the same proposal, and stand down if one is approved, executing or applied, even in part.\n- **execution-8** (core) An Executor SHALL NOT send its transaction until a search has found its own claim.\n- **authority-3** (core) A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a reviewer SHALL confirm the view again.\n- **authority-5** (core) Software SHALL NOT follow a reference, evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **authority-6** (core) A Review host SHALL record as an editor, on the Task and in the Provenance, a person who revises a proposal that they did not write. It MAY then let them approve it, unless someone else is demanded.\n- **audit-1** (core) The executed transaction SHALL include a ChangeProposalProvenance for what it creates and patches.\n- **audit-2** (core) An Executor SHALL record each attempt, rebase and deletion in a ChangeProposalAuditEvent, or on the Task if the Store refuses those. An AuditEvent SHALL hold no text from the chart.\n- **audit-3** (core) An Executor SHALL keep the transaction response, if it received one, on the Task.\n- **audit-6** (core) The Provenance SHOULD give each agent's organisation as onBehalfOf where it is known and nobody delegated, and the role Artificial-Intelligence to an author whose Device has that type.\n- **human-3** (core) A Review host MAY seed canaries, which are proposals with known faults, but only in a Store of synthetic data. A canary SHALL NOT be executed, even if approved.\n- **operation-5** (core) A Review host SHALL refuse an operation that has no active token, and in an operation SHALL read and write the chart only with the caller's own.\n- **separate-2** (separate-records) An Executor SHALL mark the Task, under a pin, before it sends the write, and SHALL NOT send it again if its answer is lost.\n- **separate-3** (separate-records) A Task whose write is in doubt SHALL stay executing until the write is found or a person settles it, and SHALL NOT be settled as not written within five minutes of its mark. A Review host SHOULD offer $settle for that."
