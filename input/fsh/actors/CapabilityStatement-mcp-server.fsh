// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-mcp-server
InstanceOf: CapabilityStatement
Usage: #definition
* id = "mcp-server"
* url = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/mcp-server"
* version = "0.2.0"
* name = "McpServerActor"
* title = "MCP server"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "A Review host and Executor that offers tools to an agent, over the Model Context Protocol, in place of the operations. It meets their requirements apart from operation-1 to operation-4, and asks the same of the Store."
* kind = #requirements
* fhirVersion = #4.0.1
* format[0] = #json
* implementationGuide[0] = "https://fhir-change-proposals.github.io/ig/ImplementationGuide/change-proposals.fhir.r4"
* rest[0]
  * mode = #client
  * security
    * service[0] = http://terminology.hl7.org/CodeSystem/restful-security-service#SMART-on-FHIR
    * description = "It acts under the token of the person at the MCP client, and never gives that to the agent. See [the scopes](https://fhir-change-proposals.github.io/ig/security.html#smart)."
  * resource[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * type = #Task
    * supportedProfile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
    * supportedProfile[1] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
    * documentation = "Makes a Task at the decision, or queues one if the decision is deferred."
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
    * versioning = #versioned-update
  * interaction[0]
    * extension[0]
      * url = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"
      * valueCode = #SHALL
    * code = #transaction
  * documentation = "Must Support: It does what a Review host and an Executor do.\n\n- **agent-1** (core) An MCP server's write tool SHALL NOT change the chart before a person has approved. In gated mode it SHALL NOT write to the Store at all before then.\n- **agent-2** (core) The question SHALL show every value that would be written, apart from what the Store assigns and labels of provenance, and SHALL hold each string and number of the call as it was given.\n- **agent-3** (core) The form SHALL have only boolean fields, and SHALL NOT have one that defaults to true.\n- **agent-4** (core) In gated mode, an MCP server SHALL NOT list or run a write tool for a request whose client has not declared form elicitation.\n- **agent-5** (core) An MCP server SHALL take as approval only the action accept with the approving field set to the boolean true. After any other answer, an error or silence, it SHALL NOT change the chart.\n- **agent-6** (core) On approval an MCP server SHALL write what it showed exactly once, even if the Store's reply is lost, and SHALL NOT write anything else but the records of the review.\n- **agent-7** (core) Where the client carries the state of a question, an MCP server SHALL honour that state for one answer only, and only for the proposal that it showed.\n- **agent-8** (core) A tool's result SHALL say in this guide's words whether the chart changed, and SHALL tell a rejection by the person from a denial by policy and from a decision that could not be obtained. It SHALL NOT report an unknown outcome as not saved.\n- **agent-9** (core) An MCP server SHALL build FHIR from bounded arguments, SHALL NOT pass the Store's diagnostics to the agent, and SHALL delimit the chart text that it returns so that the text cannot end the delimiter.\n- **agent-10** (core) A resource that an agent's tool creates SHOULD have the label AIAST in meta.security, and SHOULD be the target of a Provenance that names its author and its verifier."
