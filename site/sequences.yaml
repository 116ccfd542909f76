# The sequence diagrams. A step is [from, to, text], with `reply` after it for a dashed arrow.
# A step from a participant to itself is something it does alone. A bare string is a pause.

synchronous:
  title: Synchronous review, with the reviewer present
  participants: [Author, Reviewer, Review host, Executor, Store]
  steps:
    - [Author, Store, Reads the chart and notes each version]
    - [Author, Review host, "Hands over the proposal, pinned to those versions"]
    - [Review host, Store, Reads what it touches]
    - [Review host, Review host, "Validates, applies policy, runs it dry"]
    - [Review host, Reviewer, Shows the plan]
    - [Reviewer, Review host, Approves that view]
    - [Review host, Store, "Stores the proposal, and the decision with its digest and view hash"]
    - [Review host, Executor, Executes as the reviewer]
    - [Executor, Store, Claims the decision and plans again]
    - [Executor, Store, "One transaction: changes, Provenance, and the decision as commit marker"]
    - [Executor, Store, Reads back and compares]
    - [Executor, Reviewer, Reports what was applied, reply]

asynchronous:
  title: Asynchronous review, through a work queue
  participants: [Author, Reviewer, Review host, Executor, Store]
  steps:
    - [Author, Store, Reads the chart and notes each version]
    - [Author, Store, Stores the proposal and a review Task that points to it]
    - "Hours or days pass, and the chart may change"
    - [Reviewer, Review host, Opens the queue]
    - [Review host, Store, "Reads the Task, the proposal and the chart as it is now"]
    - [Review host, Review host, "Validates, applies policy, classifies drift"]
    - [Review host, Reviewer, Shows the plan]
    - [Reviewer, Review host, Approves that view]
    - [Review host, Store, "Writes the decision: version, digest and view hash"]
    - [Review host, Executor, Executes as the reviewer]
    - [Executor, Store, Claims the Task and plans again]
    - [Executor, Store, "One transaction: changes, Provenance, and the Task as commit marker"]
    - [Executor, Store, Reads back and records the outcome]
    - [Executor, Reviewer, "Reports what was applied, or why it goes back to review", reply]
