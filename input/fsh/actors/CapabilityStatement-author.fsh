// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-author
InstanceOf: CapabilityStatement
Usage: #definition
* id = "author"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/author"
* version = "0.2.0"
* name = "AuthorActor"
* title = "Author"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Software that drafts proposals, such as an AI agent with its tools, or a rules engine. It reads the chart and never writes to it. It calls a Review host's $submit, or stores the records itself."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * security
    * service[0] = http://terminology.hl7.org/CodeSystem/restful-security-service#SMART-on-FHIR
    * description = "It needs to read the chart, and to write only proposals and their Tasks. See [the scopes](https://fhir-change-proposals.github.io/ig/security.html#smart)."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Stores a proposal at /Bundle, never at the base, and revises it in place."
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
      * code = #update
    * operation[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * name = "plan"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-plan"
    * operation[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "submit"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-submit"
    * versioning = #versioned-update
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #DocumentReference
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
    * documentation = "Uses an envelope where the Store refuses or alters a proposal."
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
      * code = #update
    * versioning = #versioned-update
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
    * documentation = "Asks for a review, learns how it ended, and revises, supersedes or withdraws."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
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
      * name = "identifier"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-identifier"
      * type = #token
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "focus"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-focus"
      * type = #reference
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * name = "requester"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-requester"
      * type = #reference
    * operation[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * name = "withdraw"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-withdraw"
    * versioning = #versioned-update
  * documentation = "Must Support: It fills in the element whenever it has the information.\n\n- **safety-6** (core) An approval SHALL follow this guide's seven steps. The approved entries SHALL be written in one transaction that also makes a pinned update of the Task, or as the Separate records option specifies. Whatever revises or ends a proposal SHALL make a pinned update of the same Task.\n- **safety-9** (core) Decimals, time zones and the extensions of primitives SHALL survive as written. Patient data SHALL stay out of logs, and a token SHALL be sent only to the servers that it is for. Chart text SHALL be shown as text.\n- **changeset-1** (core) An Author SHALL express its changes as a valid ChangeProposalBundle, and SHALL NOT execute it or write to the chart in any other way.\n- **changeset-2** (core) A proposal SHALL concern at most one patient. A Review host SHALL check this against the targets as the Store has them, and find each record's patient as this guide specifies.\n- **changeset-3** (core) A pin SHALL be the meta.versionId that the Author reasoned about. An Author SHALL NOT move a pin without reconsidering the change against the new version.\n- **changeset-4** (core) Whoever stores a proposal SHALL read it back and compare digests. If the Store refused or altered it, they SHALL store it in a ChangeProposalEnvelope, or give up.\n- **changeset-5** (core) If AI took part, an Author SHOULD put AIAST in the proposal's meta.security, and the Executor SHALL repeat that label as a reason in the Provenance. Otherwise they SHALL NOT use it.\n- **changeset-6** (core) A proposal SHOULD deal with one concern. Its entries SHOULD be built by code, which a model may call as typed tools, rather than written by a model.\n- **patch-3** (core) A path SHOULD pick a list item by a predicate rather than by its position.\n- **patch-4** (core) A patch that changes a structured value SHOULD also change any text that repeats it, such as Dosage.text. A Review host SHOULD warn if it does not.\n- **review-1** (core) A Task's description, reasonCode.text and for SHALL be its proposal's summary, reason and patient, after each revision too.\n- **review-2** (core) A proposal's state SHALL change only along the lifecycle's transitions, by an update that is pinned to the version read.\n- **review-5** (core) A proposal that supersedes another SHALL name it in proposal-replaces. The earlier Task, if still open, SHALL become superseded, and the new Task's basedOn SHALL name it.\n- **version-1** (core) A digest SHALL be computed from this guide's canonical form, as the test vectors are. A stored digest SHALL be verified under its own prefix.\n- **version-3** (core) A revision SHALL be a new version under the same id. A decision SHALL count only for the version and digest that it names.\n- **view-2** (core) On submission and revision, the summary and intents SHALL be generated from the proposal and its dry run alone. A Review host SHALL generate them again or mark the stored ones as unverified, and SHOULD flag any that are missing or no longer true.\n- **view-8** (core) A summary SHOULD lead with the change of most clinical weight. The view SHOULD name each list item by what it is, and warn where a text contradicts its code or its dose.\n- **validation-1** (core) A proposal SHALL be validated, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-5** (core) Where they are available, the Store's $validate or a disposable copy SHOULD check the results, and a terminology server their codes and displays.\n- **authority-5** (core) Software SHALL NOT follow a reference, evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **audit-4** (core) A stored proposal, its envelope, its Task and its decisions SHALL carry the security labels of the resources that it touches."
