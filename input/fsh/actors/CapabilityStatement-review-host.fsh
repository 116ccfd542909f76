// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-review-host
InstanceOf: CapabilityStatement
Usage: #definition
* id = "review-host"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/review-host"
* version = "0.2.0"
* name = "ReviewHostActor"
* title = "Review host"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Software that plans a proposal for a person and records what they decide, such as the service behind a work queue or a copilot. It offers the operations, and is a client of the Store."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * security
    * service[0] = http://terminology.hl7.org/CodeSystem/restful-security-service#SMART-on-FHIR
    * description = "In an operation it acts under the caller's token. Only a process that watches has read access of its own. See [the scopes](https://fhir-change-proposals.github.io/ig/security.html#smart)."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Stores and revises a proposal, and reads the version under review."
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
        * valueCode = #SHALL
      * code = #create
    * interaction[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #update
    * versioning = #versioned-update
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
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #vread
    * interaction[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #create
    * interaction[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #update
    * versioning = #versioned-update
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
    * documentation = "Creates a Task, finds a proposal's others, and moves it through the lifecycle."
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
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "patient"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-patient"
      * type = #reference
    * searchParam[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "intent"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-intent"
      * type = #token
    * searchParam[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "status"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-status"
      * type = #token
    * searchParam[5]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "code"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-code"
      * type = #token
    * versioning = #versioned-update
  * resource[3]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Provenance
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance"
    * documentation = "Records decisions, and finds those of other reviewers. It never updates one."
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
      * name = "target"
      * definition = "http://hl7.org/fhir/SearchParameter/Provenance-target"
      * type = #reference
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "_tag"
      * definition = "http://hl7.org/fhir/SearchParameter/Resource-tag"
      * type = #token
  * documentation = "Must Support: It shows the element to the reviewer or acts on it, fills it in on the records that it writes, and keeps it when it updates a record.\n\n- **safety-1** (core) A decision SHALL be bound to one version of a proposal, to its digest, and to the view that was shown. Only that content SHALL be executed. An approval SHALL NOT go ahead if a target has been edited since the view, except as the Rebase option allows.\n- **safety-2** (core) Two proposals that would write different things SHALL differ in the visible text of their views. The \"before\" SHALL come from the Store, and a summary SHALL NOT replace the diff.\n- **safety-3** (core) Policy SHALL be applied to the elements that a dry run really changes, not to the text of a path. Whatever it does not allow, or cannot evaluate, SHALL be denied.\n- **safety-4** (core) A patch SHALL NOT be applied to a later version than it pins, except as the Rebase option allows. A DELETE SHALL NOT be rebased.\n- **safety-5** (core) An entry that would have no effect SHALL be shown as such. If it has lost its effect when it is planned again, the proposal SHALL go back to review.\n- **safety-6** (core) An approval SHALL follow this guide's seven steps. The approved entries SHALL be written in one transaction that also makes a pinned update of the Task, or as the Separate records option specifies. Whatever revises or ends a proposal SHALL make a pinned update of the same Task.\n- **safety-8** (core) A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.\n- **safety-9** (core) Decimals, time zones and the extensions of primitives SHALL survive as written. Patient data SHALL stay out of logs, and a token SHALL be sent only to the servers that it is for. Chart text SHALL be shown as text.\n- **changeset-2** (core) A proposal SHALL concern at most one patient. A Review host SHALL check this against the targets as the Store has them, and find each record's patient as this guide specifies.\n- **changeset-4** (core) Whoever stores a proposal SHALL read it back and compare digests. If the Store refused or altered it, they SHALL store it in a ChangeProposalEnvelope, or give up.\n- **patch-1** (core) A patch SHALL be evaluated on its target alone, as this guide specifies. Every path in the Core subset SHALL be evaluated.\n- **patch-2** (core) A patch SHALL leave all that it does not name exactly as it was. Replacing a primitive's value SHALL keep its id and extensions, unless the new value brings its own, except those that say that it has no value. The view SHOULD warn of any that stays on a changed value.\n- **patch-4** (core) A patch that changes a structured value SHOULD also change any text that repeats it, such as Dosage.text. A Review host SHOULD warn if it does not.\n- **review-1** (core) A Task's description, reasonCode.text and for SHALL be its proposal's summary, reason and patient, after each revision too.\n- **review-2** (core) A proposal's state SHALL change only along the lifecycle's transitions, by an update that is pinned to the version read.\n- **review-3** (core) A proposal SHALL NOT be approved or executed after its expiry, whatever its Task's state.\n- **review-4** (core) A Review host SHALL store the proposal, a Task and a ChangeProposalDecision before anything is executed. It SHALL record the rejection of a stored proposal likewise, and SHOULD record that of any other.\n- **review-5** (core) A proposal that supersedes another SHALL name it in proposal-replaces. The earlier Task, if still open, SHALL become superseded, and the new Task's basedOn SHALL name it.\n- **review-6** (core) If a proposal with the same identifier or the same changes has been rejected, a Review host SHALL show that rejection and its reason in the view.\n- **review-7** (core) A decision SHALL NOT be updated or deleted by the software that reviews or executes.\n- **review-8** (core) A Review host SHALL review any valid ChangeProposalReviewTask that its levels and policy allow, whoever wrote it. Each Task that it writes SHALL be a ChangeProposalHostedTask, and SHALL keep what the host does not understand.\n- **review-9** (core) A Review host SHALL give a proposal the identifier that this guide derives if it has none, and SHALL NOT queue a proposal that already has an open or applied Task.\n- **version-1** (core) A digest SHALL be computed from this guide's canonical form, as the test vectors are. A stored digest SHALL be verified under its own prefix.\n- **version-2** (core) A record about a proposal SHALL carry its version and digest in proposal-snapshot, and a reader SHALL rely on that.\n- **version-3** (core) A revision SHALL be a new version under the same id. A decision SHALL count only for the version and digest that it names.\n- **version-4** (core) A Review host SHOULD also show a reviewer what has changed since the version that they last decided on.\n- **version-5** (core) An approval SHALL carry the plan digest and the versions of the grounds, computed as this guide specifies, and the reviewer's qualifications as Codings.\n- **view-1** (core) The view SHALL show the patient, and for every entry its outcome and every element that would be created, changed or deleted, extensions and narrative included.\n- **view-2** (core) On submission and revision, the summary and intents SHALL be generated from the proposal and its dry run alone. A Review host SHALL generate them again or mark the stored ones as unverified, and SHOULD flag any that are missing or no longer true.\n- **view-3** (core) A renderer for one kind of change SHALL fall back to the generic diff for an entry that it does not wholly understand.\n- **view-4** (core) Text from a proposal or a chart SHALL be escaped for its medium, and isolated so that its direction cannot reorder its neighbours. A change in invisible characters SHALL be made visible.\n- **view-5** (core) The view hash SHALL cover the digest, each entry's outcome, before and after, and the versions of the grounds, but for the edits that the Rebase option excepts. A Review host SHALL compute it again when the reviewer decides, and refuse an approval if it differs.\n- **view-6** (core) The view SHOULD show the evidence, and what the searches of the grounds find, beside the diff. It SHOULD show the reason, marked as the author's claim.\n- **view-7** (core) Each form of the view SHALL show the state and the decisions so far. It SHALL NOT show an entry that will never run as one that will.\n- **view-8** (core) A summary SHOULD lead with the change of most clinical weight. The view SHOULD name each list item by what it is, and warn where a text contradicts its code or its dose.\n- **view-9** (core) A Review host SHALL read the evidence and run the searches that a Task lists, and warn of each record that differs from the Task's grounds. Of a search that its own policy does not ask for, it SHALL leave out other patients' records.\n- **drift-1** (core) Drift SHALL be classified against the Store's current state, bypassing caches, whenever a view is built and again immediately before execution.\n- **drift-2** (rebase) Drift SHALL be a conflict if the pinned and the current version differ in a guarded element, or the patch no longer makes the same changes with a valid result.\n- **drift-3** (rebase) If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value SHALL be used only to explain it.\n- **drift-4** (core) For each type that can be ordered twice, policy SHOULD define a duplicate search, such as by patient, code and active status. A match that differs in what is ordered, such as the dose, SHALL NOT be shown as already existing. The search SHALL also be run for a patch that brings a record within it.\n- **drift-5** (watch) A Review host SHALL add policy's watched searches to a Task's grounds. It SHOULD plan a waiting proposal again, and flag its Task, when its targets or its grounds change.\n- **drift-7** (rebase) The view of a rebased entry SHALL show what others changed since the draft.\n- **validation-1** (core) A proposal SHALL be validated, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-2** (core) A dry run SHALL validate each resource as it would be afterwards, and check that each reference written is literal and, if local, names something that will exist.\n- **validation-3** (core) Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL deny changes to proposals and the records of their review.\n- **validation-4** (core) The risk tier, and the number and qualifications of reviewers, SHALL be computed from policy for each review. Nothing in the proposal or its Task SHALL lower them.\n- **validation-5** (core) Where they are available, the Store's $validate or a disposable copy SHOULD check the results, and a terminology server their codes and displays.\n- **validation-6** (core) A Review host SHALL record on a Task its policy and what that demands, and SHALL meet every demand that a Task records. It SHALL refuse a Task of another policy.\n- **validation-7** (core) A dry run SHALL treat an attachment's URL on the Store as a reference. The view SHALL warn of content that is only at a URL.\n- **group-1** (groups) Entries SHALL be in one group if one holds the other's urn:uuid or they share an entry-group, directly or through other entries. A group SHALL be approved whole or not at all.\n- **group-2** (groups) A Review host SHALL let a reviewer approve only some groups, and SHALL refuse a selection that breaks a completeness rule, or leaves out an entry that a selected one needs.\n- **execution-9** (core) A Review host SHALL let any reviewer decide on a Task that has been approved or executing for five minutes, by first returning it to review, unless its write is in doubt.\n- **authority-1** (core) A Review host SHALL take the reviewer's identity from the token or its own sign-in, and their qualifications from a source that it trusts. It SHALL NOT take either from a parameter or a proposal.\n- **authority-2** (core) A Review host SHALL refuse an approval by any author of the proposal, and SHALL NOT offer an agent any way to approve.\n- **authority-3** (core) A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a reviewer SHALL confirm the view again.\n- **authority-4** (several-reviewers) A Review host SHALL count another reviewer's stored decision only if the Store is known to let nobody else write it. Otherwise it SHALL refuse a proposal that needs several reviewers.\n- **authority-5** (core) Software SHALL NOT follow a reference, evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **authority-6** (core) A Review host SHALL record as an editor, on the Task and in the Provenance, a person who revises a proposal that they did not write. It MAY then let them approve it, unless someone else is demanded.\n- **audit-4** (core) A stored proposal, its envelope, its Task and its decisions SHALL carry the security labels of the resources that it touches.\n- **human-1** (core) A Review host SHOULD ask for more deliberate confirmation as the risk tier rises, and repeat an entry's warnings when it does. It SHALL NOT approve by default, or because time has passed.\n- **human-2** (core) A Review host SHOULD record when the view was shown, and report each reviewer's time to decide and rate of approval, in both kinds of review.\n- **human-3** (core) A Review host MAY seed canaries, which are proposals with known faults, but only in a Store of synthetic data. A canary SHALL NOT be executed, even if approved.\n- **human-4** (core) A Review host SHOULD pass rejections, with their coded reasons, to the Author's maintainers.\n- **operation-1** (core) A Review host SHALL offer $plan on Bundle and on a Task, $submit, $decide and $withdraw, as this guide defines them, unless it is an MCP server.\n- **operation-2** (core) A Review host that offers the operations SHALL declare its levels in its CapabilityStatement, and meet each that it declares. It SHALL refuse a review that needs an option that it lacks.\n- **operation-3** (core) $plan SHALL give a valid ChangeProposalPlan, and SHALL NOT write to the Store.\n- **operation-4** (core) A refusal SHALL be an OperationOutcome with one of this guide's codes, and that code's HTTP status.\n- **operation-5** (core) A Review host SHALL refuse an operation that has no active token, and in an operation SHALL read and write the chart only with the caller's own.\n- **approval-1** (several-reviewers) A Review host SHALL find and count approvals as this guide specifies, whichever host recorded them, and SHALL NOT execute until enough count.\n- **approval-2** (several-reviewers) A plan SHALL say of each approval whether it counts, and if not, why.\n- **separate-1** (separate-records) A Review host SHALL name the chart server on the Task, and SHALL refuse a proposal that would make more than one write there.\n- **separate-3** (separate-records) A Task whose write is in doubt SHALL stay executing until the write is found or a person settles it, and SHALL NOT be settled as not written within five minutes of its mark. A Review host SHOULD offer $settle for that."
* rest[1]
  * mode = #server
  * security
    * service[0] = http://terminology.hl7.org/CodeSystem/restful-security-service#SMART-on-FHIR
    * description = "Each operation takes a bearer token for the Store. The host learns the caller by SMART token introspection. See [the scopes](https://fhir-change-proposals.github.io/ig/security.html#smart)."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Plans and submits proposals."
    * operation[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "plan"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-plan"
    * operation[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "submit"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-submit"
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
    * documentation = "Plans, decides on and withdraws reviews. $settle belongs to Separate records."
    * operation[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "plan"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-plan"
    * operation[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "decide"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-decide"
    * operation[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "withdraw"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-withdraw"
    * operation[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * name = "settle"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-settle"
