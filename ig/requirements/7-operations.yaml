operation-1:
  title: Offer the operations
  actors: [review-host]
  sentence: >-
    A Review host SHALL offer $plan on Bundle and on a Task, $submit, $decide and $withdraw, as this
    guide defines them, unless it is an MCP server.
  reason: >-
    An application, and a test, can then work with any host.

operation-2:
  title: Declare the levels
  actors: [review-host]
  sentence: >-
    A Review host that offers the operations SHALL declare its levels in its CapabilityStatement,
    and meet each that it declares. It SHALL refuse a review that needs an option that it lacks.
  reason: >-
    A host that ignored a demand for two reviewers would execute on one.

operation-3:
  title: A plan writes nothing
  actors: [review-host]
  sentence: >-
    $plan SHALL give a valid ChangeProposalPlan, and SHALL NOT write to the Store.
  reason: >-
    Looking must be safe, and possible with a token that only reads.

operation-4:
  title: Refuse in one way
  actors: [review-host]
  sentence: >-
    A refusal SHALL be an OperationOutcome with one of this guide's codes, and that code's HTTP
    status.
  reason: >-
    A client has to know whether to plan again, sign in again, or leave well alone.

operation-5:
  title: Act under the caller's token
  actors: [review-host, executor]
  sentence: >-
    A Review host SHALL refuse an operation that has no active token, and in an operation SHALL
    read and write the chart only with the caller's own.
  reason: >-
    A plan repeats the chart, so a host with access of its own would disclose it to anyone.
