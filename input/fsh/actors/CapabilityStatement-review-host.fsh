// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-review-host
InstanceOf: CapabilityStatement
Usage: #definition
* id = "review-host"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/review-host"
* version = "0.1.0"
* name = "ReviewHostActor"
* title = "Review host"
* status = #draft
* experimental = false
* date = "2027-01-02"
* publisher = "The fhir-change-proposals project"
* description = "Software that shows a proposal to a person and records what they decide, such as a work queue in a clinical system, or the chat window of a copilot."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * documentation = "Must Support: It shows the element to the reviewer or acts on it, fills it in on the records that it writes, and keeps it when it updates a record.\n\n- **safety-1** A decision SHALL be bound to one version of a proposal, to its digest, and to the view that was shown. Only that content SHALL be executed. An approval SHALL NOT go ahead if the target of a medium- or high-risk entry has been edited since the view, other than in its bookkeeping.\n- **safety-2** Two proposals that would write different things SHALL differ in the visible text of their views. The \"before\" SHALL come from the Store, and a summary SHALL NOT replace the diff.\n- **safety-3** Policy SHALL be applied to the elements that a dry run really changes, not to the text of a path. Whatever it does not allow, or cannot evaluate, SHALL be denied.\n- **safety-4** A patch SHALL NOT be applied to a later version than it pins unless its outcome is rebase. A DELETE SHALL NOT be rebased.\n- **safety-5** An entry that would have no effect SHALL be shown as such. If it loses its effect after approval, the proposal SHALL go back to review.\n- **safety-6** The approved groups SHALL be written in one transaction that also makes a pinned update of the commit marker. Whatever revises or ends a proposal SHALL make a pinned update of the same marker.\n- **safety-8** A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.\n- **safety-9** Decimals, time zones and the extensions of primitives SHALL survive as written. Patient data SHALL stay out of logs, and a token SHALL be sent only to its own Store. Chart text SHALL be shown as text.\n- **changeset-2** A proposal SHALL concern at most one patient. A Review host SHALL check this against the targets as the Store has them, and find each record's patient as this guide specifies.\n- **changeset-4** Whoever stores a proposal SHALL read it back and compare digests. If the Store refused or altered it, they SHALL store it in a ChangeProposalEnvelope, or give up.\n- **patch-1** A patch SHALL be evaluated on its target alone, as this guide specifies.\n- **patch-2** A patch SHALL leave all that it does not name exactly as it was. Replacing a primitive's value SHALL keep its id and extensions, unless the new value brings its own.\n- **patch-4** A patch that changes a structured value SHOULD also change any text that repeats it, such as Dosage.text. A Review host SHOULD warn if it does not.\n- **review-1** A Task's description, reasonCode.text and for SHALL be its proposal's summary, reason and patient, after each revision too.\n- **review-2** A proposal's state SHALL change only along the lifecycle's transitions, by an update that is pinned to the version read.\n- **review-3** A proposal SHALL NOT be approved or executed after its expiry, whatever its Task's state.\n- **review-4** A Review host SHALL store the proposal and a ChangeProposalDecision before anything is executed. It SHALL record the rejection of a stored proposal likewise, and SHOULD record that of any other.\n- **review-6** If a proposal with the same identifier or the same changes has been rejected, a Review host SHALL show that rejection and its reason in the view.\n- **version-1** A digest SHALL be computed from this guide's canonical form, as the test vectors are.\n- **version-2** A record about a proposal SHALL carry its version and digest in proposal-snapshot, and a reader SHALL rely on that.\n- **version-3** A revision SHALL be a new version under the same id. A decision SHALL count only for the version and digest that it names.\n- **version-4** A Review host SHOULD also show a reviewer what has changed since the version that they last decided on.\n- **view-1** The view SHALL show the patient, and for every entry its outcome and every element that would be created, changed or deleted, extensions and narrative included.\n- **view-2** On submission and revision, the summary and intents SHALL be generated from the proposal and its dry run alone. A Review host SHALL generate them again or mark the stored ones as unverified, and SHOULD flag any that are missing or no longer true.\n- **view-3** A renderer for one kind of change SHALL fall back to the generic diff for an entry that it does not wholly understand.\n- **view-4** Text from a proposal or a chart SHALL be escaped for its medium, and isolated so that its direction cannot reorder its neighbours. A change in invisible characters SHALL be made visible.\n- **view-5** The view hash SHALL cover the digest, each entry's outcome, before and after, and the versions of the grounds. A Review host SHALL compute it again when the reviewer decides, and refuse an approval if it differs.\n- **view-6** The view SHOULD show the evidence beside the diff, and the reason, marked as the author's claim.\n- **view-7** Each form of the view SHALL show the state, the decisions so far, and first of all what others have changed since the draft. It SHALL NOT show an entry that will never run as one that will.\n- **view-8** A summary SHOULD lead with the change of most clinical weight. The view SHOULD name each list item by what it is, and warn where a text contradicts its code or its dose.\n- **drift-1** Drift SHALL be classified against the Store's current state, bypassing caches, whenever a view is built and again immediately before execution.\n- **drift-2** Drift SHALL be a conflict if the pinned and the current version differ in a guarded element, or the patch no longer makes the same changes with a valid result.\n- **drift-3** If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value SHALL be used only to explain it.\n- **drift-4** For each type that can be ordered twice, policy SHOULD define a duplicate search, such as by patient, code and active status. A match that differs in what is ordered, such as the dose, SHALL NOT be shown as already existing. The search SHALL also be run for a patch that brings a record within it.\n- **drift-5** A Review host SHOULD evaluate a pending proposal again, and flag it, when its targets, its evidence or the results of policy's watched searches change.\n- **validation-1** A proposal SHALL be validated, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-2** A dry run SHALL validate each resource as it would be afterwards, and check that each reference written is literal and, if local, names something that will exist.\n- **validation-3** Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL deny changes to proposals and the records of their review.\n- **validation-4** The risk tier, and the number and qualifications of reviewers, SHALL be computed from policy for each review. Nothing in the proposal or its Task SHALL lower them.\n- **validation-5** Where they are available, the Store's $validate or a disposable copy SHOULD check the results, and a terminology server their codes and displays.\n- **validation-6** A Review host SHALL record on a Task its policy and what that demands, and SHALL meet every demand that a Task records. It SHALL refuse a Task of another policy.\n- **validation-7** A dry run SHALL treat an attachment's URL on the Store as a reference. The view SHALL warn of content that is only at a URL.\n- **group-1** Entries SHALL be in one group if one holds the other's urn:uuid or they share an entry-group, directly or through other entries. A group SHALL be approved whole or not at all.\n- **group-2** A Review host MAY offer approval of only some groups. It SHALL then refuse a selection that breaks a completeness rule, or leaves out an entry that a selected one needs.\n- **authority-1** A Review host SHALL take the reviewer's identity and qualifications from its own authentication alone.\n- **authority-2** A Review host SHALL refuse an approval by any author of the proposal, and SHALL NOT offer an agent any way to approve.\n- **authority-3** A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a reviewer SHALL confirm the view again.\n- **authority-4** A Review host SHALL count another reviewer's stored decision only if the Store is known to let nobody else write it. Otherwise it SHALL refuse a proposal that needs several reviewers.\n- **authority-5** Software SHALL NOT follow a reference, evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **authority-6** A Review host MAY let a reviewer amend a proposal and then approve it, unless policy demands otherwise. They SHALL then be recorded as its editor, on the Task and in the Provenance.\n- **audit-4** A stored proposal, its envelope, its Task and its decisions SHALL carry the security labels of the resources that it touches.\n- **human-1** A Review host SHOULD ask for more deliberate confirmation as the risk tier rises. It SHALL NOT approve by default, or because time has passed.\n- **human-2** A Review host SHOULD record when the view was shown, and report each reviewer's time to decide and rate of approval, in both kinds of review.\n- **human-3** A Review host MAY seed canaries, which are proposals with known faults, but only in a Store of synthetic data. A canary SHALL NOT be executed, even if approved.\n- **human-4** A Review host SHOULD pass rejections, with their coded reasons, to the Author's maintainers.\n- **agent-1** An MCP server's write tool SHALL NOT change the chart before a person has approved. In gated mode it SHALL NOT write to the Store at all before then.\n- **agent-2** The question SHALL show every value that would be written, apart from what the Store assigns and labels of provenance, and SHALL hold each string and number of the call as it was given.\n- **agent-3** The form SHALL have only boolean fields, and SHALL NOT have one that defaults to true.\n- **agent-4** In gated mode, an MCP server SHALL NOT list or run a write tool for a request whose client has not declared form elicitation.\n- **agent-5** An MCP server SHALL take as approval only the action accept with the approving field set to the boolean true. After any other answer, an error or silence, it SHALL NOT change the chart.\n- **agent-6** On approval an MCP server SHALL write what it showed exactly once, even if the Store's reply is lost, and SHALL NOT write anything else but the records of the review.\n- **agent-7** Where the client carries the state of a question, an MCP server SHALL honour that state for one answer only, and only for the proposal that it showed.\n- **agent-8** A tool's result SHALL say whether the chart changed, and SHALL tell a denial by the person from a denial by policy and from a decision that could not be obtained. It SHALL NOT report an unknown outcome as not saved.\n- **agent-9** An MCP server SHALL build FHIR from bounded arguments, SHALL NOT pass the Store's diagnostics to the agent, and SHALL delimit the chart text that it returns so that the text cannot end the delimiter.\n- **agent-10** A resource that an agent's tool creates SHOULD have the label AIAST in meta.security, and SHOULD be the target of a Provenance that names its author and its verifier."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Reads the version under review, and stores a proposal that was reviewed synchronously."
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
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #DocumentReference
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
    * documentation = "Reads a proposal from its envelope."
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
      * code = #create
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * documentation = "Lists the queue, and moves a Task through the lifecycle. Not needed for synchronous review."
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
      * name = "code"
      * type = #token
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "status"
      * type = #token
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "patient"
      * type = #reference
    * searchParam[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "owner"
      * type = #reference
    * searchParam[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "focus"
      * type = #reference
  * resource[3]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Provenance
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance"
    * documentation = "Records decisions, and finds those of other reviewers."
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
        * valueCode = #SHOULD
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "target"
      * type = #reference
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "_tag"
      * type = #token
