// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-author
InstanceOf: CapabilityStatement
Usage: #definition
* id = "author"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/author"
* version = "0.1.0"
* name = "AuthorActor"
* title = "Author"
* status = #draft
* experimental = false
* date = "2027-01-02"
* publisher = "The fhir-change-proposals project"
* description = "Software that drafts proposals, such as an AI agent with its tools, or a rules engine. It reads the chart and stores proposals, and never writes to the chart."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * documentation = "Must Support: It fills in the element whenever it has the information.\n\n- **safety-6** The approved groups SHALL be written in one transaction that also makes a pinned update of the commit marker. Whatever revises or ends a proposal SHALL make a pinned update of the same marker.\n- **safety-9** Decimals, time zones and the extensions of primitives SHALL survive as written. Chart text SHALL be shown as text. Patient data SHALL stay out of logs, and a token SHALL be sent only to the Store that it is for.\n- **changeset-1** An Author SHALL express its changes as a valid ChangeProposalBundle, and SHALL NOT send it to the Store's base URL or write to the chart in any other way.\n- **changeset-2** A proposal SHALL concern at most one patient, counting the subjects of its targets as the Store has them. A Review host SHALL check this and not assume it.\n- **changeset-3** A pin SHALL be the meta.versionId of the version that the Author reasoned about. An Author SHALL NOT move a pin without reading the new version and reconsidering the change.\n- **changeset-4** Whoever stores a proposal SHALL read it back and compare digests. If the Store refused or altered it, they SHALL store it in a ChangeProposalEnvelope, or give up.\n- **changeset-5** An Author SHOULD put the label AIAST in the proposal's meta.security if AI took part in it. The Executor SHALL give AIAST as a reason in the Provenance of a proposal that has the label. They SHALL NOT use the code where no AI took part.\n- **changeset-6** A proposal SHOULD deal with one concern, and its entries SHOULD be built by code, from typed tools, rather than written by a model.\n- **patch-3** A path SHOULD pick a list item by a predicate that identifies it, rather than by its position.\n- **patch-4** A patch that changes a structured value SHOULD also change any text that repeats it, such as Dosage.text. A Review host SHOULD warn when such a text still gives the old value.\n- **review-1** A Task's description and reasonCode.text SHALL equal its proposal's summary and reason, and its for SHALL be the proposal's patient. They SHALL be projected again on each revision.\n- **review-2** A proposal's state SHALL change only along the transitions of the lifecycle, and only by an update that is pinned to the version that was read.\n- **review-5** A proposal that takes the place of a different one SHALL name it in proposal-replaces. The earlier Task, if still open, SHALL become superseded, and the new Task's basedOn SHALL name it.\n- **version-1** A digest SHALL be computed from the canonical form that this guide specifies, and SHALL match the published test vectors.\n- **version-3** A revision SHALL be a new version under the same id, validated and summarised afresh. A decision SHALL count only for the version and the digest that it names.\n- **view-2** The summary and the entries' intents SHALL be generated from the proposal and its dry run alone, when it is submitted and when it is revised. In the view, a Review host SHALL generate them again or mark the stored ones as unverified, and SHOULD flag any that are missing or no longer true.\n- **validation-1** A proposal SHALL be validated against this guide, its patch paths and values included, when it is submitted or revised, when it is shown, and before it is executed.\n- **validation-5** Where they are available, the resulting resources SHOULD also be checked by the Store's $validate or on a disposable copy, and their codes and displays by a terminology server.\n- **authority-5** Software SHALL NOT follow a reference, a piece of evidence, a redirect or a paging link to another origin on a proposal's behalf, and SHALL NOT store or log a token.\n- **audit-4** A stored proposal, its envelope, its Task and its decisions SHALL carry the security labels of the resources that it touches."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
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
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * documentation = "Asks for asynchronous review, and revises, supersedes or withdraws."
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
      * name = "identifier"
      * type = #token
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "focus"
      * type = #reference
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * name = "requester"
      * type = #reference
