author:
  title: Author
  description: >-
    Software that drafts proposals, such as an AI agent with its tools, or a rules engine. It reads
    the chart and stores proposals, and never writes to the chart.
  must-support: It fills in the element whenever it has the information.
  mode: client
  resources:
    Bundle:
      expectation: SHALL
      documentation: Stores a proposal at /Bundle, never at the base, and revises it in place.
      interactions: {create: SHALL, read: SHALL, update: SHOULD}
    DocumentReference:
      expectation: SHOULD
      documentation: Uses an envelope where the Store refuses or alters a proposal.
      interactions: {create: SHALL, read: SHALL, update: SHOULD}
    Task:
      expectation: SHOULD
      documentation: Asks for asynchronous review, and revises, supersedes or withdraws.
      interactions: {create: SHALL, read: SHALL, update: SHALL, search-type: SHOULD}
      search: {identifier: SHOULD, focus: SHOULD, requester: MAY}

review-host:
  title: Review host
  description: >-
    Software that shows a proposal to a person and records what they decide, such as a work queue in
    a clinical system, or the chat window of a copilot.
  must-support: >-
    It shows the element to the reviewer or acts on it, fills it in on the records that it writes,
    and keeps it when it updates a record.
  mode: client
  resources:
    Bundle:
      expectation: SHALL
      documentation: Reads the version under review, and stores a proposal that was reviewed synchronously.
      interactions: {read: SHALL, vread: SHOULD, create: SHALL}
    DocumentReference:
      expectation: SHALL
      documentation: Reads a proposal from its envelope.
      interactions: {read: SHALL, vread: SHOULD, create: SHOULD}
    Task:
      expectation: SHOULD
      documentation: Lists the queue, and moves a Task through the lifecycle. Not needed for synchronous review.
      interactions: {read: SHALL, update: SHALL, search-type: SHALL}
      search: {code: SHALL, status: SHALL, patient: SHOULD, owner: SHOULD, focus: SHOULD}
    Provenance:
      expectation: SHALL
      documentation: Records decisions, and finds those of other reviewers.
      interactions: {create: SHALL, read: SHALL, search-type: SHOULD}
      search: {target: SHOULD, _tag: SHOULD}

executor:
  title: Executor
  description: >-
    Software that turns an approval into one transaction, under the reviewer's authority. It is
    often part of the Review host.
  must-support: >-
    It honours the element when it builds the transaction, fills it in on the records that it writes,
    and keeps it when it updates a record.
  mode: client
  system: {transaction: SHALL, batch: MAY}
  resources:
    Bundle:
      expectation: SHALL
      documentation: Reads the approved version, and finds any second copy of the proposal.
      interactions: {read: SHALL, vread: SHOULD, search-type: SHOULD}
      search: {identifier: SHOULD}
    DocumentReference:
      expectation: SHALL
      documentation: Does the same with envelopes.
      interactions: {read: SHALL, vread: SHOULD, search-type: SHOULD}
      search: {identifier: SHOULD}
    Task:
      expectation: SHOULD
      documentation: Updates the Task, pinned, as the commit marker. Not needed for synchronous review.
      interactions: {read: SHALL, update: SHALL, search-type: SHALL}
      search: {identifier: SHALL}
    Provenance:
      expectation: SHALL
      documentation: Writes the Provenance of the changes. In synchronous review the decision is the commit marker.
      interactions: {create: SHALL, read: SHALL, update: SHALL, search-type: SHALL}
      search: {target: SHALL, _tag: SHOULD, entity: SHOULD}
    AuditEvent:
      expectation: SHALL
      documentation: Records attempts, rebases and deletions.
      interactions: {create: SHALL}
    Basic:
      expectation: SHOULD
      documentation: Probes the Store with records of its own, which concern no patient.
      interactions: {create: SHALL, read: SHALL, update: SHALL, delete: SHALL, patch: MAY}

store:
  title: Store
  description: >-
    The FHIR server that holds the chart, the proposals and the records of their review. It needs
    to know nothing of this guide.
  must-support: It stores the element and gives it back unchanged.
  mode: server
  system: {transaction: SHALL, batch: SHOULD}
  resources:
    Bundle:
      expectation: SHOULD
      documentation: Stores a transaction Bundle without executing or altering it.
      interactions:
        {create: SHALL, read: SHALL, update: SHALL, vread: SHOULD, history-instance: SHOULD, search-type: SHOULD}
      search: {identifier: SHOULD}
    DocumentReference:
      expectation: SHALL
      documentation: Keeps an attachment's bytes. Needed wherever a Bundle is refused or altered.
      interactions: {create: SHALL, read: SHALL, update: SHALL, vread: SHOULD, search-type: SHOULD}
      search: {identifier: SHOULD, type: MAY}
    Task:
      expectation: SHALL
      documentation: Honours the pin on an update, inside a transaction too.
      interactions: {create: SHALL, read: SHALL, update: SHALL, search-type: SHALL}
      search:
        code: SHALL
        status: SHALL
        focus: SHALL
        identifier: SHALL
        patient: SHALL
        owner: SHOULD
        requester: SHOULD
        business-status: SHOULD
    Provenance:
      expectation: SHALL
      documentation: Honours the pin on an update of a decision, inside a transaction too.
      interactions: {create: SHALL, read: SHALL, update: SHALL, search-type: SHALL}
      search: {target: SHALL, _tag: SHALL, entity: SHOULD, agent: SHOULD}
    AuditEvent:
      expectation: SHALL
      documentation: Accepts audit records from an Executor.
      interactions: {create: SHALL, search-type: SHOULD}
      search: {entity: SHOULD, subtype: SHOULD}
    Basic:
      expectation: SHOULD
      documentation: Accepts an Executor's probes, and treats them as it treats the chart.
      interactions: {create: SHALL, read: SHALL, update: SHALL, delete: SHALL, patch: MAY}
