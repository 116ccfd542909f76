# The Review host's operations. A parameter is `name: {card, type, text}`, with a `binding` if it is
# coded, or has `parts` in place of a type. `out-also` names an operation whose outputs come first.

proposal-plan:
  title: Plan a proposal
  description: Says what a proposal would do to the chart as it is now. Writes nothing.
  call: Bundle/$plan
  writes: false
  returns: ChangeProposalPlan
  in:
    proposal: {card: 1..1, type: Bundle, text: The proposal.}
  out:
    proposal-digest: {card: 1..1, type: string, text: The digest of the proposal that was planned.}
    plan-digest: {card: 1..1, type: string, text: The digest of this plan.}
    patient: {card: 0..1, type: Reference, text: The patient whom it concerns.}
    summary: {card: 1..1, type: string, text: "What it would change, in the host's words."}
    reason: {card: 0..1, type: string, text: "Why, in the author's words. It is a claim."}
    evidence: {card: 0..*, type: uri, text: What the author relied on.}
    approvable:
      card: 1..1
      type: boolean
      text: Whether no finding is an error and, for a Task, whether it can be decided on now.
    risk: {card: 1..1, type: code, binding: risk-tier, text: The highest tier of any entry.}
    reviewers: {card: 1..1, type: positiveInt, text: How many approvals the whole takes.}
    qualification: {card: 0..*, type: Coding, text: What each reviewer of the whole has to hold.}
    finding: &finding
      card: 0..*
      text: Something that the reviewer should know.
      parts:
        severity: {card: 1..1, type: code, text: "One of error, warning and information."}
        text: {card: 1..1, type: string, text: "What it is, for a person."}
        rule: {card: 0..1, type: string, text: "The id of a rule, of this guide or of the host."}
    entry:
      card: 0..*
      text: One for each entry of the proposal, in order.
      parts:
        index: {card: 1..1, type: unsignedInt, text: "Its position, from 0."}
        outcome: {card: 1..1, type: code, binding: entry-outcome, text: What would become of it.}
        target: {card: 0..1, type: string, text: "The existing record, as Type/id."}
        group: {card: 1..1, type: string, text: "Its group, which in Core is 1."}
        risk: {card: 1..1, type: code, binding: risk-tier, text: Its tier.}
        summary: {card: 1..1, type: string, text: A line in the host's words.}
        before: {card: 0..1, type: Resource, text: The record as it is now.}
        after: {card: 0..1, type: Resource, text: The record as it would be written.}
        finding: *finding

proposal-submit:
  title: Submit a proposal
  description: Stores a proposal without executing it, and asks for its review. Given a Task, revises its proposal.
  call: Bundle/$submit
  writes: true
  in:
    proposal: {card: 1..1, type: Bundle, text: The proposal.}
    task: {card: 0..1, type: Reference, text: The Task whose proposal this revises.}
    owner: {card: 0..1, type: Reference, text: Who is asked to review it.}
  out:
    task: {card: 1..1, type: Reference, text: "Its Task, as Task/id."}
    proposal: {card: 1..1, type: Reference, text: The stored proposal.}
    proposal-digest: {card: 1..1, type: string, text: The digest of what was stored.}
    state: &state {card: 1..1, type: code, binding: proposal-state, text: The Task's state now.}
    finding: *finding

review-plan:
  title: Plan a review
  description: Gives the plan of a Task's proposal, the hash of its view, its state and the decisions so far. Writes nothing.
  call: Task/[id]/$plan
  writes: false
  returns: ChangeProposalPlan
  out-also: proposal-plan
  out:
    task: {card: 1..1, type: Reference, text: The Task.}
    proposal: {card: 1..1, type: Reference, text: The stored proposal.}
    proposal-version: {card: 1..1, type: id, text: The version that was planned.}
    state:
      card: 1..1
      type: code
      binding: proposal-state
      text: The Task's state, or expired if it was waiting when its expiry passed.
    expires: {card: 0..1, type: dateTime, text: Its expiry.}
    view: {card: 1..1, type: string, text: "The host's hash of this view, to be given to $decide."}
    decision:
      card: 0..*
      text: Each decision on this Task, oldest first.
      parts:
        reference: {card: 1..1, type: Reference, text: The decision.}
        verdict: {card: 1..1, type: code, binding: proposal-verdict, text: What was decided.}
        reviewer: {card: 1..1, type: Reference, text: By whom.}
        recorded: {card: 1..1, type: instant, text: When.}
        index: {card: 0..*, type: unsignedInt, text: Each entry that it approves.}
        reason: {card: 0..1, type: code, binding: rejection-reason, text: Why it rejects.}
        comment: {card: 0..1, type: string, text: The reviewer's words.}
        counts:
          card: 0..1
          type: boolean
          text: With Several reviewers, whether an approval would now count for the entries that it lists.
        why-not: {card: 0..1, type: code, binding: uncounted-reason, text: The first test that it fails.}

review-decide:
  title: Decide on a review
  description: Records the caller's decision on a view. The last approval that is needed also executes the proposal.
  call: Task/[id]/$decide
  writes: true
  in:
    verdict: {card: 1..1, type: code, binding: proposal-verdict, text: approve or reject.}
    view: {card: 0..1, type: string, text: "From this host's $plan. Required to approve, and checked whenever it is given."}
    group: {card: 0..*, type: string, text: "A group to approve. With none, all are."}
    reason: {card: 0..1, type: code, binding: rejection-reason, text: Required to reject.}
    comment: {card: 0..1, type: string, text: Required with the reason other.}
    shown: {card: 0..1, type: instant, text: When the view was shown.}
  out:
    state: *state
    decision: {card: 1..1, type: Reference, text: The decision that was recorded.}
    written: &written
      card: 0..*
      text: One for each entry that changed the chart.
      parts:
        index: {card: 1..1, type: unsignedInt, text: The entry's position.}
        target: {card: 1..1, type: string, text: "What was created, changed or deleted, as Type/id."}
        version: {card: 0..1, type: id, text: "Its new version, if that is known."}
    finding: *finding

review-withdraw:
  title: Withdraw a proposal
  description: Takes a proposal back, so that it can never be executed.
  call: Task/[id]/$withdraw
  writes: true
  in:
    comment: {card: 0..1, type: string, text: Why.}
  out:
    state: *state

review-settle:
  title: Settle a write that is in doubt
  description: >-
    Records what a person found in the chart, after a write to a chart server got no answer. It sends
    nothing to the chart, and is refused as wrong-state for a Task that is not in doubt.
  call: Task/[id]/$settle
  level: separate-records
  writes: true
  in:
    written: {card: 1..1, type: boolean, text: "If true the Task becomes applied, and if false it returns to review."}
    target: {card: 0..1, type: string, text: "The record, as Type/id. Required if a create was written."}
    comment: {card: 1..1, type: string, text: What the person checked.}
  out:
    state: *state
    written: *written
