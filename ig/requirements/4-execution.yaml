execution-1:
  title: Only the listed differences
  actors: [executor]
  sentence: >-
    The executed transaction SHALL differ from the approved proposal only by leaving out unapproved
    groups, entries shown as having no effect, the proposal's own metadata, ifNoneExist, and what a
    server assigns to a new resource; by its order; by pointing references at a resource shown as
    existing; by moving a pin in a rebase; by resolving patches; and by adding the Task, the
    Provenance and AuditEvents.
  reason: Anything else is a change that nobody reviewed.

execution-2:
  title: Resolve patches first
  actors: [executor]
  sentence: >-
    An Executor SHALL apply each patch itself, and send a pinned JSON Patch or PUT that gives the
    same result.
  reason: Servers get FHIRPath Patch wrong. One answers 200 and changes nothing.

execution-3:
  title: Lose nothing in the translation
  actors: [executor]
  sentence: >-
    An Executor SHALL NOT build a PUT from a partial record, nor use a JSON Patch that
    is not exact on this Store.
  reason: The first erases what the reviewer could not see. The second turns 1.50 into 1.5.

execution-4:
  title: Reconcile an unknown outcome
  actors: [executor]
  sentence: >-
    When no answer arrives, an Executor SHALL read the Task. It SHALL NOT report a failure until it
    has moved the Task, so that the transaction can no longer commit.
  reason: A person who is told that an order failed will place it again.

execution-5:
  title: Tell failures apart
  actors: [executor]
  sentence: >-
    An Executor SHALL tell apart the results of an attempt that this guide lists. It SHALL resend
    only after harmless drift, a transient fault or no answer, honouring Retry-After, and otherwise
    return an uncommitted proposal to review.
  reason: A reviewer who is not told why will just approve again.

execution-6:
  title: Check what was written
  actors: [executor]
  sentence: >-
    An Executor SHALL check the status of every entry of the response, read back what it wrote, and
    report any difference from the dry run.
  reason: An outer 200 can hide a failed entry, and a server can alter what it accepts.

execution-7:
  title: One Task runs
  actors: [executor]
  sentence: >-
    After claiming its Task, an Executor SHALL search for another Task or an execution of the same
    proposal, and stand down if one is approved, executing or applied, even in part.
  reason: >-
    A proposal that is submitted or approved twice at once gets two Tasks, and each could be won.

execution-8:
  title: Wait for search to catch up
  actors: [executor]
  sentence: >-
    An Executor SHALL NOT send its transaction until a search has found its own claim.
  reason: >-
    Where search lags, a rival, a duplicate or a new allergy is otherwise missed.

execution-9:
  title: Recover on any host
  actors: [review-host]
  sentence: >-
    A Review host SHALL let any reviewer decide on a Task that has been approved or executing for
    five minutes, by first returning it to review, unless its write is in doubt.
  reason: >-
    The person whose attempt was interrupted may have gone home.

authority-1:
  title: Know the reviewer
  actors: [review-host]
  sentence: >-
    A Review host SHALL take the reviewer's identity from the token or its own sign-in, and their
    qualifications from a source that it trusts. It SHALL NOT take either from a parameter or a
    proposal.
  reason: Everything else rests on who is really there.

authority-2:
  title: The author cannot approve
  actors: [review-host]
  sentence: >-
    A Review host SHALL refuse an approval by any author of the proposal, and SHALL
    NOT offer an agent any way to approve.
  reason: Review means a second party.

authority-3:
  title: Nothing executes unattended
  actors: [review-host, executor]
  sentence: >-
    A background process SHALL NOT execute a proposal. If an interrupted execution did not commit, a
    reviewer SHALL confirm the view again.
  reason: It would need access to everything, and would obey a forged approval.

authority-4:
  title: Count approvals only if they are protected
  level: several-reviewers
  actors: [review-host]
  sentence: >-
    A Review host SHALL count another reviewer's stored decision only if the Store is known to let
    nobody else write it. Otherwise it SHALL refuse a proposal that needs several reviewers.
  reason: One person could otherwise supply both signatures.

authority-5:
  title: Stay on the Store
  actors: [author, review-host, executor]
  sentence: >-
    Software SHALL NOT follow a reference, evidence, a redirect or a paging link to another origin
    on a proposal's behalf, and SHALL NOT store or log a token.
  reason: An author could otherwise have the token, or the patient's data, sent anywhere.

authority-6:
  title: Amend, then approve
  actors: [review-host, executor]
  sentence: >-
    A Review host SHALL record as an editor, on the Task and in the Provenance, a person who revises
    a proposal that they did not write. It MAY then let them approve it, unless someone else is
    demanded.
  reason: They could have written the change directly, and a small correction should not take a day.

audit-1:
  title: Provenance travels with the change
  actors: [executor]
  sentence: >-
    The executed transaction SHALL include a ChangeProposalProvenance for what it creates and
    patches.
  reason: Written afterwards, it would be lost in a crash.

audit-2:
  title: Audit what Provenance cannot
  actors: [executor]
  sentence: >-
    An Executor SHALL record each attempt, rebase and deletion in a ChangeProposalAuditEvent, or on
    the Task if the Store refuses those. An AuditEvent SHALL hold no text from the chart.
  reason: Failures and deletions leave no Provenance, and audit logs are widely read.

audit-3:
  title: Keep the response
  actors: [executor]
  sentence: >-
    An Executor SHALL keep the transaction response, if it received one, on the Task.
  reason: It says which ids and versions the proposal produced.

audit-4:
  title: Label the drafts
  actors: [author, review-host]
  sentence: >-
    A stored proposal, its envelope, its Task and its decisions SHALL carry the security labels of
    the resources that it touches.
  reason: A draft repeats the chart, and must be no easier to read.

audit-5:
  title: Retain deliberately
  actors: [store]
  sentence: >-
    A Store SHOULD keep each decided version of a proposal, and its decisions, as long as the
    resources that it wrote. Rejected and expired proposals SHOULD have a stated retention period.
  reason: A digest proves nothing without the content, and an abandoned draft is still patient data.

audit-6:
  title: Fit the neighbouring profiles
  actors: [executor]
  sentence: >-
    The Provenance SHOULD give each agent's organisation as onBehalfOf where it is known and nobody
    delegated, and the role Artificial-Intelligence to an author whose Device has that type.
  reason: >-
    It then conforms to US Core's and AI Transparency's profiles too.

human-1:
  title: Match friction to risk
  actors: [review-host]
  sentence: >-
    A Review host SHOULD ask for more deliberate confirmation as the risk tier rises, and repeat an
    entry's warnings when it does. It SHALL NOT
    approve by default, or because time has passed.
  reason: One click for everything teaches people to click.

human-2:
  title: Measure the review
  actors: [review-host]
  sentence: >-
    A Review host SHOULD record when the view was shown, and report each reviewer's time to decide
    and rate of approval, in both kinds of review.
  reason: Instant approval of everything suggests that nobody is reading.

human-3:
  title: Canaries never execute
  actors: [review-host, executor]
  sentence: >-
    A Review host MAY seed canaries, which are proposals with known faults, but only in a Store of
    synthetic data. A canary SHALL NOT be executed, even if approved.
  reason: They show whether reviewers catch faults, and are harmful by design.

human-4:
  title: Return the reasons
  actors: [review-host]
  sentence: >-
    A Review host SHOULD pass rejections, with their coded reasons, to the Author's maintainers.
  reason: They show how the Author fails.
