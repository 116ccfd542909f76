title: Proposal state
description: Where a change proposal is in its life, from draft to applied or abandoned.
implied: pending-review

states:
  draft:
    display: Draft
    status: draft
    definition: Stored, and in no queue.
  pending-review:
    display: Pending review
    status: requested
    definition: Waiting for a decision, or for another one where policy asks for several.
  content-revised:
    display: Content revised
    status: requested
    definition: Waiting for a decision on a new version. Decisions on earlier versions do not count.
  approved:
    display: Approved
    status: accepted
    definition: Every approval that policy asks for is recorded. Nothing has been written to the chart.
  executing:
    display: Executing
    status: in-progress
    definition: An Executor has begun, and its transaction has not committed.
  applied:
    display: Applied
    status: completed
    definition: Every group was approved and written.
  partially-applied:
    display: Partially applied
    status: completed
    definition: The approved groups were written. The others were declined, and will never be written.
  rejected:
    display: Rejected
    status: rejected
    definition: A reviewer declined it. It may be revised under the same id.
  expired:
    display: Expired
    status: cancelled
    definition: Its expiry passed before it was applied.
  superseded:
    display: Superseded
    status: cancelled
    definition: A different proposal took its place.
  withdrawn:
    display: Withdrawn
    status: cancelled
    definition: It was taken back before it was applied.
  failed:
    display: Failed
    status: failed
    definition: An attempt to execute it ended, and wrote nothing to the chart.

transitions:
  - from: [draft]
    to: pending-review
    actors: [author, review-host]
    when: It is submitted, or is decided on synchronously.
  - from: [pending-review, content-revised]
    to: approved
    actors: [review-host]
    when: The last approval that policy asks for is given.
  - from: [pending-review, content-revised]
    to: rejected
    actors: [review-host]
    when: A reviewer declines it.
  - from: [approved]
    to: executing
    actors: [executor]
    when: Execution begins.
  - from: [approved]
    to: pending-review
    actors: [review-host, executor]
    when: The view has changed, or the reviewer's session ended before execution began.
  - from: [executing]
    to: applied
    actors: [executor]
    when: The transaction commits, with every group.
  - from: [executing]
    to: partially-applied
    actors: [executor]
    when: The transaction commits, with some groups.
  - from: [executing]
    to: failed
    actors: [review-host, executor]
    when: The transaction is refused, or an interrupted attempt is fenced off.
  - from: [failed]
    to: pending-review
    actors: [review-host, executor]
    when: The outcome is attached, for a fresh look.
  - from: [pending-review, content-revised, approved, failed, rejected]
    to: content-revised
    actors: [author, review-host]
    when: A new version is stored.
  - from: [draft, pending-review, content-revised, approved, failed]
    to: expired
    actors: [review-host]
    when: The expiry passes.
  - from: [pending-review, content-revised, approved, failed]
    to: superseded
    actors: [author, review-host]
    when: A proposal that replaces it is submitted.
  - from: [draft, pending-review, content-revised, approved, failed]
    to: withdrawn
    actors: [author, review-host]
    when: It is taken back.
