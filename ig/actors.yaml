# `client` is what an actor asks of the Store, and `server` what it offers. A resource's `needs` are
# those of versioned-update, read-history and conditional-create that it relies on.

author:
  title: Author
  description: >-
    Software that drafts proposals, such as an AI agent with its tools, or a rules engine. It reads
    the chart and never writes to it. It calls a Review host's $submit, or stores the records itself.
  must-support: It fills in the element whenever it has the information.
  client:
    security: It needs to read the chart, and to write only proposals and their Tasks.
    resources:
      Bundle:
        expectation: SHOULD
        documentation: Stores a proposal at /Bundle, never at the base, and revises it in place.
        interactions: {create: SHALL, read: SHALL, update: SHOULD}
        needs: [versioned-update]
        operations: {proposal-plan: MAY, proposal-submit: SHOULD}
      DocumentReference:
        expectation: SHOULD
        documentation: Uses an envelope where the Store refuses or alters a proposal.
        interactions: {create: SHALL, read: SHALL, update: SHOULD}
        needs: [versioned-update]
      Task:
        expectation: SHOULD
        documentation: Asks for a review, learns how it ended, and revises, supersedes or withdraws.
        interactions: {create: SHOULD, read: SHALL, update: SHOULD, search-type: SHOULD}
        needs: [versioned-update]
        search: {identifier: SHOULD, focus: SHOULD, requester: MAY}
        operations: {review-withdraw: MAY}

review-host:
  title: Review host
  description: >-
    Software that plans a proposal for a person and records what they decide, such as the service
    behind a work queue or a copilot. It offers the operations, and is a client of the Store.
  must-support: >-
    It shows the element to the reviewer or acts on it, fills it in on the records that it writes,
    and keeps it when it updates a record.
  client:
    security: In an operation it acts under the caller's token. Only a process that watches has read access of its own.
    resources:
      Bundle:
        expectation: SHALL
        documentation: Stores and revises a proposal, and reads the version under review.
        interactions: {read: SHALL, vread: SHOULD, create: SHALL, update: SHALL}
        needs: [versioned-update]
      DocumentReference:
        expectation: SHALL
        documentation: Does the same with an envelope.
        interactions: {read: SHALL, vread: SHOULD, create: SHALL, update: SHALL}
        needs: [versioned-update]
      Task:
        expectation: SHALL
        documentation: Creates a Task, finds a proposal's others, and moves it through the lifecycle.
        interactions: {create: SHALL, read: SHALL, update: SHALL, search-type: SHALL}
        needs: [versioned-update]
        search: {identifier: SHALL, focus: SHALL, patient: SHALL, intent: SHALL, status: SHALL, code: SHOULD}
      Provenance:
        expectation: SHALL
        documentation: Records decisions, and finds those of other reviewers. It never updates one.
        interactions: {create: SHALL, read: SHALL, search-type: SHALL}
        search: {target: SHALL, _tag: SHALL}
  server:
    security: Each operation takes a bearer token for the Store. The host learns the caller by SMART token introspection.
    resources:
      Bundle:
        expectation: SHALL
        documentation: Plans and submits proposals.
        operations: {proposal-plan: SHALL, proposal-submit: SHALL}
      Task:
        expectation: SHALL
        documentation: Plans, decides on and withdraws reviews. $settle belongs to Separate records.
        operations: {review-plan: SHALL, review-decide: SHALL, review-withdraw: SHALL, review-settle: MAY}

executor:
  title: Executor
  description: >-
    Software that turns an approval into one transaction, under the reviewer's authority. It runs
    within a Review host's $decide, and is tested through that.
  must-support: >-
    It honours the element when it builds the transaction, fills it in on the records that it writes,
    and keeps it when it updates a record.
  client:
    security: It acts under the reviewer's token.
    system: {transaction: SHALL, batch: MAY}
    resources:
      Bundle:
        expectation: SHALL
        documentation: Confirms that the proposal is still at the approved version.
        interactions: {read: SHALL}
      DocumentReference:
        expectation: SHALL
        documentation: Does the same with an envelope.
        interactions: {read: SHALL}
      Task:
        expectation: SHALL
        documentation: Updates the Task, pinned, as the commit marker, and looks for a rival.
        interactions: {read: SHALL, update: SHALL, search-type: SHALL}
        needs: [versioned-update]
        search: {identifier: SHALL, focus: SHALL}
      Provenance:
        expectation: SHALL
        documentation: Writes the Provenance of the changes, and looks for an earlier one.
        interactions: {create: SHALL, read: SHALL, search-type: SHALL}
        search: {entity: SHALL, _tag: SHALL}
      AuditEvent:
        expectation: SHALL
        documentation: Records attempts, rebases and deletions, where the Store accepts them.
        interactions: {create: SHALL}

store:
  title: Store
  description: >-
    The FHIR server that holds the chart, the proposals and the records of their review. It need
    know this guide only to protect decisions, and for patient/ scopes. Each type of the chart needs read, search, create and a pinned update.
  must-support: It stores the element and gives it back unchanged.
  server:
    security: It enforces SMART scopes on each entry of a transaction. Its authorization server offers token introspection.
    system: {transaction: SHALL, batch: SHOULD}
    resources:
      Bundle:
        expectation: SHOULD
        documentation: Stores a transaction Bundle without executing or altering it.
        interactions:
          {create: SHALL, read: SHALL, update: SHALL, vread: SHOULD, history-instance: SHOULD, search-type: SHOULD}
        needs: [versioned-update, read-history]
        search: {identifier: SHOULD}
      DocumentReference:
        expectation: SHALL
        documentation: Keeps an attachment's bytes. Needed wherever a Bundle is refused or altered.
        interactions:
          {create: SHALL, read: SHALL, update: SHALL, vread: SHOULD, history-instance: SHOULD, search-type: SHOULD}
        needs: [versioned-update, read-history]
        search: {identifier: SHOULD, type: MAY}
      Task:
        expectation: SHALL
        documentation: Honours the pin on an update, inside a transaction too.
        interactions:
          {create: SHALL, read: SHALL, update: SHALL, vread: SHOULD, history-instance: SHOULD, search-type: SHALL}
        needs: [versioned-update, read-history, conditional-create]
        search:
          code: SHALL
          intent: SHALL
          status: SHALL
          focus: SHALL
          identifier: SHALL
          patient: SHALL
          owner: SHOULD
          requester: SHOULD
          business-status: SHOULD
      Provenance:
        expectation: SHALL
        documentation: Keeps decisions and executions, none of which is ever updated.
        interactions: {create: SHALL, read: SHALL, search-type: SHALL}
        search: {target: SHALL, _tag: SHALL, entity: SHALL, agent: SHOULD}
      AuditEvent:
        expectation: SHOULD
        documentation: Accepts audit records from an Executor.
        interactions: {create: SHALL, search-type: SHALL}
        search: {entity: SHALL, entity-name: SHALL, subtype: SHOULD}
      Basic:
        expectation: MAY
        documentation: Accepts an operator's probes, and treats them as it treats the chart.
        interactions: {create: SHALL, read: SHALL, update: SHALL, delete: SHALL, patch: MAY}
        needs: [versioned-update, conditional-create]

mcp-server:
  title: MCP server
  description: >-
    A Review host and Executor that offers tools to an agent, over the Model Context Protocol, in
    place of the operations. It meets their requirements apart from operation-1 to operation-4,
    and asks the same of the Store.
  must-support: It does what a Review host and an Executor do.
  client:
    security: It acts under the token of the person at the MCP client, and never gives that to the agent.
    system: {transaction: SHALL}
    resources:
      Task:
        expectation: SHALL
        documentation: Makes a Task at the decision, or queues one if the decision is deferred.
        interactions: {create: SHALL, read: SHALL, update: SHALL, search-type: SHALL}
        needs: [versioned-update]
        search: {identifier: SHALL, focus: SHALL}
