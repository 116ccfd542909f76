review-1:
  title: Project the Task
  actors: [author, review-host]
  sentence: >-
    A Task's description, reasonCode.text and for SHALL be its proposal's summary, reason and
    patient, after each revision too.
  reason: The Task is outside the digest, so it must say nothing of its own.

review-2:
  title: Follow the lifecycle
  actors: [author, review-host, executor]
  sentence: >-
    A proposal's state SHALL change only along the lifecycle's transitions, by an update that is
    pinned to the version read.
  reason: Systems that share a queue must not overwrite each other.

review-3:
  title: Respect the expiry
  actors: [review-host, executor]
  sentence: >-
    A proposal SHALL NOT be approved or executed after its expiry, whatever its Task's state.
  reason: The patient's condition changes even when no pinned resource does.

review-4:
  title: Record every decision
  actors: [review-host]
  sentence: >-
    A Review host SHALL store the proposal, a Task and a ChangeProposalDecision before anything is
    executed. It SHALL record the rejection of a stored proposal likewise, and SHOULD record that of
    any other.
  reason: Doing without a queue must not mean doing without the record.

review-5:
  title: Supersede explicitly
  actors: [author, review-host]
  sentence: >-
    A proposal that supersedes another SHALL name it in proposal-replaces. The earlier Task, if
    still open, SHALL become superseded, and the new Task's basedOn SHALL name it.
  reason: Otherwise both can be approved.

review-6:
  title: A rejection is not forgotten
  actors: [review-host]
  sentence: >-
    If a proposal with the same identifier or the same changes has been rejected, a Review host
    SHALL show that rejection and its reason in the view.
  reason: Otherwise an author can ask again until a reviewer agrees who does not know why not.

review-7:
  title: A decision never changes
  actors: [review-host, executor]
  sentence: >-
    A decision SHALL NOT be updated or deleted by the software that reviews or executes.
  reason: >-
    It is one person's statement, and a Store can protect it only if nobody else needs to write it.

review-8:
  title: Take up any Task
  actors: [review-host]
  sentence: >-
    A Review host SHALL review any valid ChangeProposalReviewTask that its levels and policy allow,
    whoever wrote it. Each Task that it writes SHALL be a ChangeProposalHostedTask, and SHALL keep
    what the host does not understand.
  reason: >-
    Otherwise two products cannot share a queue.

review-9:
  title: Queue a proposal once
  actors: [review-host]
  sentence: >-
    A Review host SHALL give a proposal the identifier that this guide derives if it has none, and
    SHALL NOT queue a proposal that already has an open or applied Task.
  reason: >-
    An Author whose answer was lost will submit again.

version-1:
  title: Compute the digest one way
  actors: [author, review-host, executor]
  sentence: >-
    A digest SHALL be computed from this guide's canonical form, as the test vectors are. A stored
    digest SHALL be verified under its own prefix.
  reason: One system's decision is checked by another, perhaps years later.

version-2:
  title: Carry the version outside references
  actors: [review-host, executor]
  sentence: >-
    A record about a proposal SHALL carry its version and digest in proposal-snapshot, and a reader
    SHALL rely on that.
  reason: Some servers strip the version from every reference.

version-3:
  title: A revision voids approvals
  actors: [author, review-host, executor]
  sentence: >-
    A revision SHALL be a new version under the same id. A decision SHALL count only for the version
    and digest that it names.
  reason: An approval of 20 mg is not an approval of 40 mg.

version-4:
  title: Show what was revised
  actors: [review-host]
  sentence: >-
    A Review host SHOULD also show a reviewer what has changed since the version that they last
    decided on.
  reason: On a second reading people see what they remember.

version-5:
  title: Bind an approval to the plan
  actors: [review-host]
  sentence: >-
    An approval SHALL carry the plan digest and the versions of the grounds, computed as this guide
    specifies, and the reviewer's qualifications as Codings.
  reason: >-
    These are what another host can check.

view-1:
  title: Show the whole diff
  actors: [review-host]
  sentence: >-
    The view SHALL show the patient, and for every entry its outcome and every element that would be
    created, changed or deleted, extensions and narrative included.
  reason: Whatever is too technical to show is a hiding place.

view-2:
  title: Generate the summaries
  actors: [author, review-host]
  sentence: >-
    On submission and revision, the summary and intents SHALL be generated from the proposal and its
    dry run alone. A Review host SHALL generate them again or mark the stored ones as unverified,
    and SHOULD flag any that are missing or no longer true.
  reason: A queue would present the agent's claim as a fact.

view-3:
  title: Fall back to the diff
  actors: [review-host]
  sentence: >-
    A renderer for one kind of change SHALL fall back to the generic diff for an entry that it does
    not wholly understand.
  reason: The rest would be approved unseen.

view-4:
  title: Keep text inert
  actors: [review-host]
  sentence: >-
    Text from a proposal or a chart SHALL be escaped for its medium, and isolated so that its
    direction cannot reorder its neighbours. A change in invisible characters SHALL be made visible.
  reason: Markup or a right-to-left title can disguise a diff, or turn a date round.

view-5:
  title: Hash the view
  actors: [review-host]
  sentence: >-
    The view hash SHALL cover the digest, each entry's outcome, before and after, and the versions
    of the grounds, but for the edits that the Rebase option excepts. A Review host SHALL compute it
    again when the reviewer decides, and refuse an approval if it differs.
  reason: The chart can change while the view is on the screen.

view-6:
  title: Show the grounds
  actors: [review-host]
  sentence: >-
    The view SHOULD show the evidence, and what the searches of the grounds find, beside the diff. It
    SHOULD show the reason, marked as the author's claim.
  reason: A misreading, or a planted instruction, shows only in the source.

view-7:
  title: Show the state of the review
  actors: [review-host]
  sentence: >-
    Each form of the view SHALL show the state and the decisions so far. It SHALL NOT show an entry
    that will never run as one that will.
  reason: A reviewer acts on what the page says is about to happen.

view-8:
  title: Lead with what matters
  actors: [author, review-host]
  sentence: >-
    A summary SHOULD lead with the change of most clinical weight. The view SHOULD name each list
    item by what it is, and warn where a text contradicts its code or its dose.
  reason: A tenfold dose must not hide in "and 2 more changes".

view-9:
  title: Warn when the grounds have moved
  actors: [review-host]
  sentence: >-
    A Review host SHALL read the evidence and run the searches that a Task lists, and warn of each
    record that differs from the Task's grounds.
    Of a search that its own policy does not ask for, it SHALL leave out other patients' records.
  reason: >-
    A new allergy must be seen, whichever host the reviewer uses.

drift-1:
  title: Check for drift each time
  actors: [review-host, executor]
  sentence: >-
    Drift SHALL be classified against the Store's current state, bypassing caches, whenever a view
    is built and again immediately before execution.
  reason: Notifications get lost, and some servers cache searches.

drift-2:
  title: Conditions for a rebase
  level: rebase
  actors: [review-host, executor]
  sentence: >-
    Drift SHALL be a conflict if the pinned and the current version differ in a guarded element, or
    the patch no longer makes the same changes with a valid result.
  reason: >-
    Each can change what the new value means. Whoever resumes a 10 mg order has not agreed to one
    that has become 100 mg.

drift-3:
  title: No history, no rebase
  level: rebase
  actors: [review-host, executor]
  sentence: >-
    If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value
    SHALL be used only to explain it.
  reason: One old value, from the author, says nothing of what else has changed.

drift-4:
  title: Look for duplicates
  actors: [review-host, executor]
  sentence: >-
    For each type that can be ordered twice, policy SHOULD define a duplicate search, such as by
    patient, code and active status. A match that differs in what is ordered, such as the dose,
    SHALL NOT be shown as already existing. The search SHALL also be run for a patch that brings a
    record within it.
  reason: >-
    ifNoneExist does not find a colleague's order, and their 10 mg does not stand in for this 20 mg.

drift-5:
  title: Watch the grounds
  level: watch
  actors: [review-host]
  sentence: >-
    A Review host SHALL add policy's watched searches to a Task's grounds. It SHOULD plan a waiting
    proposal again, and flag its Task, when its targets or its grounds change.
  reason: A new allergy can make a proposal wrong without touching anything that it pins.

drift-6:
  title: Look again after the commit
  actors: [executor]
  sentence: >-
    After a commit an Executor SHALL run the duplicate searches again, and report any new match to
    the reviewer and on the Task.
  reason: Two proposals for one order can both pass the last check, and no pin can stop that.

drift-7:
  title: Show the edit that was rebased over
  level: rebase
  actors: [review-host]
  sentence: >-
    The view of a rebased entry SHALL show what others changed since the draft.
  reason: >-
    The patch may still apply, and yet the new note may say that it should not.

validation-1:
  title: Validate three times
  actors: [author, review-host, executor]
  sentence: >-
    A proposal SHALL be validated, its patch paths and values included, when it is submitted or
    revised, when it is shown, and before it is executed.
  reason: A proposal can reach the Store without a conforming Author.

validation-2:
  title: Validate the result
  actors: [review-host, executor]
  sentence: >-
    A dry run SHALL validate each resource as it would be afterwards, and check that each reference
    written is literal and, if local, names something that will exist.
  reason: A valid patch can produce an invalid resource.

validation-3:
  title: Protect what confers trust
  actors: [review-host, executor]
  sentence: >-
    Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or
    security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL
    deny changes to proposals and the records of their review.
  reason: These decide who can see a record, or whose it is, which a clinical reviewer cannot judge.

validation-4:
  title: Take no gate from the author
  actors: [review-host]
  sentence: >-
    The risk tier, and the number and qualifications of reviewers, SHALL be computed from policy for
    each review. Nothing in the proposal or its Task SHALL lower them.
  reason: An author could otherwise mark its own work as low in risk.

validation-5:
  title: Ask the Store and the terminology
  actors: [author, review-host, executor]
  sentence: >-
    Where they are available, the Store's $validate or a disposable copy SHOULD check the results,
    and a terminology server their codes and displays.
  reason: A dry run does not know the Store's own rules, and an invented code is well-formed.

validation-6:
  title: Rules travel with the review
  actors: [review-host]
  sentence: >-
    A Review host SHALL record on a Task its policy and what that demands, and SHALL meet every
    demand that a Task records. It SHALL refuse a Task of another policy.
  reason: Otherwise the laxest host, or the latest edit of a policy, decides what a review takes.

validation-7:
  title: Look behind an attachment's URL
  actors: [review-host]
  sentence: >-
    A dry run SHALL treat an attachment's URL on the Store as a reference. The view SHALL warn of
    content that is only at a URL.
  reason: The reviewer sees an address, and what is there may be missing or another patient's.

group-1:
  title: Work out the groups
  level: groups
  actors: [review-host, executor]
  sentence: >-
    Entries SHALL be in one group if one holds the other's urn:uuid or they share an entry-group,
    directly or through other entries. A group SHALL be approved whole or not at all.
  reason: Half of a group leaves a reference to nothing, or a dose increase without its blood test.

group-2:
  title: Judge the subset
  level: groups
  actors: [review-host]
  sentence: >-
    A Review host SHALL let a reviewer approve only some groups, and SHALL refuse a selection that
    breaks a completeness rule, or leaves out an entry that a selected one needs.
  reason: >-
    A delete may need the patch that removes a reference to its target, and a new order the patch
    that stops its duplicate.

group-3:
  title: Partial approval is final
  level: groups
  actors: [executor]
  sentence: >-
    After only some groups are written, the state SHALL be partially-applied, and the others SHALL
    NOT be executed under this proposal.
  reason: The Task can be won once. What is still wanted is proposed again.
