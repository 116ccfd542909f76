# The sequence diagrams. A step without `to` is done alone, and one without `from` is a pause.

synchronous:
  title: Synchronous review, with the reviewer present
  participants: [Author, Reviewer, Review host, Executor, Store]
  steps:
    - {from: Author, to: Store, text: Reads the chart and notes each version}
    - {from: Author, to: Review host, text: "Hands over the proposal, pinned to those versions"}
    - {from: Review host, to: Store, text: Reads what it touches}
    - {from: Review host, text: "Validates, applies policy, runs it dry"}
    - {from: Review host, to: Reviewer, text: Shows the plan}
    - {from: Reviewer, to: Review host, text: Approves that view}
    - {from: Review host, to: Store, text: "Stores the proposal, a Task and the decision"}
    - {from: Review host, to: Executor, text: Executes as the reviewer}
    - {from: Executor, to: Store, text: Claims the Task and plans again}
    - {from: Executor, to: Store, text: "One transaction: changes, Provenance, and the Task as commit marker"}
    - {from: Executor, to: Store, text: Reads back and compares}
    - {from: Executor, to: Reviewer, text: Reports what was applied, line: dashed}

asynchronous:
  title: Asynchronous review, through a work queue
  participants: [Author, Reviewer, Review host, Executor, Store]
  steps:
    - {from: Author, to: Store, text: Reads the chart and notes each version}
    - {from: Author, to: Review host, text: $submit}
    - {from: Review host, to: Store, text: Stores the proposal and a review Task that points to it}
    - {text: "Hours or days pass, and the chart may change"}
    - {from: Reviewer, to: Review host, text: $plan}
    - {from: Review host, to: Store, text: "Reads the Task, the proposal and the chart as it is now"}
    - {from: Review host, text: "Validates, applies policy, classifies drift"}
    - {from: Review host, to: Reviewer, text: Shows the plan}
    - {from: Reviewer, to: Review host, text: "$decide, with the hash of that view"}
    - {from: Review host, to: Store, text: Writes the decision}
    - {from: Review host, to: Executor, text: Executes as the reviewer}
    - {from: Executor, to: Store, text: Claims the Task and plans again}
    - {from: Executor, to: Store, text: "One transaction: changes, Provenance, and the Task as commit marker"}
    - {from: Executor, to: Store, text: Reads back and records the outcome}
    - {from: Executor, to: Reviewer, text: "Reports what was applied, or why it goes back to review", line: dashed}
