// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-store
InstanceOf: CapabilityStatement
Usage: #definition
* id = "store"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/store"
* version = "0.2.0"
* name = "StoreActor"
* title = "Store"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "The FHIR server that holds the chart, the proposals and the records of their review. It need know this guide only to protect decisions, and for patient/ scopes. Each type of the chart needs read, search, create and a pinned update."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #server
  * security
    * service[0] = http://terminology.hl7.org/CodeSystem/restful-security-service#SMART-on-FHIR
    * description = "It enforces SMART scopes on each entry of a transaction. Its authorization server offers token introspection. See [the scopes](https://fhir-change-proposals.github.io/ig/security.html#smart)."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #Bundle
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle"
    * documentation = "Stores a transaction Bundle without executing or altering it."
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
      * code = #vread
    * interaction[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #history-instance
    * interaction[5]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "identifier"
      * definition = "http://hl7.org/fhir/SearchParameter/Bundle-identifier"
      * type = #token
    * versioning = #versioned-update
    * readHistory = true
  * resource[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #DocumentReference
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope"
    * documentation = "Keeps an attachment's bytes. Needed wherever a Bundle is refused or altered."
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
      * code = #vread
    * interaction[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #history-instance
    * interaction[5]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "identifier"
      * definition = "http://hl7.org/fhir/SearchParameter/clinical-identifier"
      * type = #token
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #MAY
      * name = "type"
      * definition = "http://hl7.org/fhir/SearchParameter/clinical-type"
      * type = #token
    * versioning = #versioned-update
    * readHistory = true
  * resource[2]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
    * documentation = "Honours the pin on an update, inside a transaction too."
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
      * code = #vread
    * interaction[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * code = #history-instance
    * interaction[5]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "code"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-code"
      * type = #token
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "intent"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-intent"
      * type = #token
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "status"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-status"
      * type = #token
    * searchParam[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "focus"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-focus"
      * type = #reference
    * searchParam[4]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "identifier"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-identifier"
      * type = #token
    * searchParam[5]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "patient"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-patient"
      * type = #reference
    * searchParam[6]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "owner"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-owner"
      * type = #reference
    * searchParam[7]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "requester"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-requester"
      * type = #reference
    * searchParam[8]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "business-status"
      * definition = "http://hl7.org/fhir/SearchParameter/Task-business-status"
      * type = #token
    * versioning = #versioned-update
    * readHistory = true
    * conditionalCreate = true
  * resource[3]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Provenance
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance"
    * documentation = "Keeps decisions and executions, none of which is ever updated."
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
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "entity"
      * definition = "http://hl7.org/fhir/SearchParameter/Provenance-entity"
      * type = #reference
    * searchParam[3]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "agent"
      * definition = "http://hl7.org/fhir/SearchParameter/Provenance-agent"
      * type = #reference
  * resource[4]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * type = #AuditEvent
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent"
    * documentation = "Accepts audit records from an Executor."
    * interaction[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #create
    * interaction[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * code = #search-type
    * searchParam[0]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "entity"
      * definition = "http://hl7.org/fhir/SearchParameter/AuditEvent-entity"
      * type = #reference
    * searchParam[1]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHALL
      * name = "entity-name"
      * definition = "http://hl7.org/fhir/SearchParameter/AuditEvent-entity-name"
      * type = #string
    * searchParam[2]
      * extension[0]
        * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
        * valueCode = #SHOULD
      * name = "subtype"
      * definition = "http://hl7.org/fhir/SearchParameter/AuditEvent-subtype"
      * type = #token
  * resource[5]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #MAY
    * type = #Basic
    * documentation = "Accepts an operator's probes, and treats them as it treats the chart."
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
    * versioning = #versioned-update
    * conditionalCreate = true
  * interaction[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * code = #transaction
  * interaction[1]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHOULD
    * code = #batch
  * documentation = "Must Support: It stores the element and gives it back unchanged.\n\n- **audit-5** (core) A Store SHOULD keep each decided version of a proposal, and its decisions, as long as the resources that it wrote. Rejected and expired proposals SHOULD have a stated retention period.\n- **store-1** (core) A Store SHALL NOT execute a Bundle that is created or updated at /Bundle.\n- **store-2** (core) A Store SHALL give back a stored proposal with the same digest, at least inside an envelope. It SHOULD do so as a Bundle.\n- **store-3** (core) A Store SHALL apply a transaction wholly or not at all, and answer a failed one with an error status.\n- **store-4** (core) A Store SHALL give each change a new meta.versionId, and SHALL fail a transaction with 412 or 409 if the pin of a PUT or PATCH is stale.\n- **store-5** (core) A Store SHOULD fail a transaction if the pin of a DELETE is stale.\n- **store-6** (core) A Store SHOULD serve earlier versions of clinical resources and of proposals.\n- **store-7** (core) A Store SHALL replace each urn:uuid reference to an earlier entry of a transaction with the id that it assigns, inside patches too. It SHOULD do so for a reference to a later one.\n- **store-8** (core) A Store SHALL honour ifNoneExist on an identifier, creating nothing if one resource matches.\n- **store-9** (core) A Store MAY accept JSON Patch or FHIRPath Patch in a transaction. If it does, it SHOULD apply the patch exactly, and change nothing else.\n- **store-10** (core) A Store SHALL support the searches that its CapabilityStatement here requires, and SHALL reflect writes in them in order and within a minute. It SHOULD answer from current data when asked with Cache-Control: no-cache.\n- **store-11** (core) A Store SHALL check the caller's access for every entry of a transaction, and SHOULD give an Author no access to write to the chart.\n- **store-12** (core) A Store SHOULD let a decision be created only by the agent that it names, and SHOULD NOT let a client change or delete one.\n- **store-13** (core) Under a patient/ scope, a Store SHOULD treat a Task as belonging to the patient whom it is for, and a Provenance as belonging to the patient of its targets.\n- **store-14** (core) A Store's authorization server SHALL offer SMART token introspection, and SHALL give fhirUser for a token that was issued to a person with that scope."
