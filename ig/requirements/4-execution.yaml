execution-1:
  title: Only the listed differences
  actors: [executor]
  sentence: >-
    The executed transaction SHALL differ from the approved proposal only by leaving out unapproved
    groups, entries shown as having no effect, the proposal's own metadata, and what a server
    assigns to a new resource; by pointing references at a resource shown as existing; by moving a
    pin in a rebase; by sending a patch in resolved form; and by adding the commit marker, the
    Provenance and AuditEvents.
  reason: Anything else is a change that nobody reviewed.

execution-2:
  title: Resolve patches first
  actors: [executor]
  sentence: >-
    An Executor SHALL apply each patch itself, and send the result, pinned, as JSON Patch or as a
    PUT. It MAY send the patch as written only to a Store that passes this guide's patch cases.
  reason: Servers get FHIRPath Patch wrong. One answers 200 and changes nothing.

execution-3:
  title: Lose nothing in the translation
  actors: [executor]
  sentence: >-
    An Executor SHALL NOT build a PUT from a read that was redacted or subsetted, and SHALL NOT use
    JSON Patch where the Store would alter a decimal through it.
  reason: >-
    The first erases what the reviewer was not allowed to see. The second turns an untouched 1.50
    into 1.5.

execution-4:
  title: Reconcile an unknown outcome
  actors: [executor]
  sentence: >-
    When no answer to a transaction arrives, an Executor SHALL read the commit marker to learn what
    happened. It SHALL NOT report a failure until it has moved the marker, so that the transaction
    can no longer commit.
  reason: A person who is told that an order failed will place it again.

execution-5:
  title: Tell failures apart
  actors: [executor]
  sentence: >-
    An Executor SHALL distinguish a replay, harmless drift, a conflict, an invalid result, a refusal
    of access and a transient fault. It SHALL retry only after harmless drift or a transient fault,
    honouring Retry-After, and otherwise return an uncommitted proposal to review with an
    OperationOutcome.
  reason: >-
    Each needs a different response, and a reviewer who is not told why will just approve again.

execution-6:
  title: Check what was written
  actors: [executor]
  sentence: >-
    An Executor SHALL check the status of every entry of the response, read back what it wrote,
    compare that with the dry run, and report any difference.
  reason: An outer 200 can hide a failed entry, and a server can alter what it accepts.

authority-1:
  title: Know the reviewer
  actors: [review-host]
  sentence: >-
    A Review host SHALL take the reviewer's identity and qualifications from its own authentication,
    never from a proposal, a Task or an agent.
  reason: Everything else rests on who is really there.

authority-2:
  title: The author cannot approve
  actors: [review-host]
  sentence: >-
    A Review host SHALL refuse an approval by anyone who wrote a version of the proposal, and SHALL
    NOT offer an agent any way to approve.
  reason: Review means a second party.

authority-3:
  title: Nothing executes unattended
  actors: [review-host, executor]
  sentence: >-
    A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a
    reviewer SHALL confirm the view again.
  reason: >-
    A process that acted on stored approvals would need access to everything, and would obey a
    forged one.

authority-4:
  title: Count approvals only if they are protected
  actors: [review-host]
  sentence: >-
    A Review host SHALL count another reviewer's stored decision only if the Store is known to let
    nobody but its named agent write it. Otherwise it SHALL refuse a proposal that needs several
    reviewers.
  reason: One person could otherwise supply both signatures.

authority-5:
  title: Stay on the Store
  actors: [author, review-host, executor]
  sentence: >-
    Software SHALL NOT follow a reference, a piece of evidence, a redirect or a paging link to
    another origin on a proposal's behalf, and SHALL NOT store or log a token.
  reason: >-
    An author could otherwise have the reviewer's token, or the patient's data, sent wherever it
    likes.

audit-1:
  title: Provenance travels with the change
  actors: [executor]
  sentence: >-
    The executed transaction SHALL include a ChangeProposalProvenance whose targets are what it
    creates and patches.
  reason: Written afterwards, it would be missing exactly when something had crashed.

audit-2:
  title: Audit what Provenance cannot
  actors: [executor]
  sentence: >-
    An Executor SHALL record each attempt to execute, each rebase and each deletion in a
    ChangeProposalAuditEvent, as far as the Store will accept one. These SHALL hold no text from the
    chart.
  reason: >-
    Failures and deleted resources leave no Provenance, and audit logs have more readers than charts
    do.

audit-3:
  title: Keep the response
  actors: [executor]
  sentence: >-
    An Executor SHALL keep the transaction response, if it received one, on the Task or, without a
    Task, on the decision.
  reason: It says which ids and versions the proposal produced.

audit-4:
  title: Label the drafts
  actors: [author, review-host]
  sentence: >-
    A stored proposal, its envelope, its Task and its decisions SHALL carry the security labels of
    the resources that it touches.
  reason: A draft repeats what is in the chart, and must be no easier to read.

audit-5:
  title: Retain deliberately
  actors: [store]
  sentence: >-
    A Store SHOULD keep each decided version of a proposal, and its decisions, for as long as the
    resources that it wrote. Rejected and expired proposals SHOULD have a stated retention period.
  reason: >-
    A digest proves nothing once the content is gone, and an abandoned draft is still patient data.

human-1:
  title: Match friction to risk
  actors: [review-host]
  sentence: >-
    A Review host SHOULD ask for more deliberate confirmation as the risk tier rises. It SHALL NOT
    approve by default, or because time has passed.
  reason: One click for everything teaches people to click.

human-2:
  title: Measure the review
  actors: [review-host]
  sentence: >-
    A Review host SHOULD record when the view was shown, and report each reviewer's time to decide
    and rate of approval, for synchronous review too.
  reason: Approval of everything within seconds means either a perfect author or no review.

human-3:
  title: Canaries never execute
  actors: [review-host, executor]
  sentence: >-
    A Review host MAY seed proposals with known faults, but SHALL do so only in a Store of synthetic
    data. A canary SHALL NOT be executed, even if it is approved.
  reason: They show whether reviewers catch faults, and are harmful by design.

human-4:
  title: Return the reasons
  actors: [review-host]
  sentence: >-
    A Review host SHOULD make rejections, with their coded reasons, available to those who maintain
    the Author.
  reason: They are the best evidence of how the Author fails.
