review-1:
  title: Project the Task
  actors: [author, review-host]
  sentence: >-
    A Task's description and reasonCode.text SHALL equal its proposal's summary and reason, and its
    for SHALL be the proposal's patient. They SHALL be projected again on each revision.
  reason: The Task is outside the digest, so it must say nothing of its own.

review-2:
  title: Follow the lifecycle
  actors: [author, review-host, executor]
  sentence: >-
    A proposal's state SHALL change only along the transitions of the lifecycle, and only by an
    update that is pinned to the version that was read.
  reason: >-
    Two systems that share a queue must agree on what can happen next, and must not overwrite each
    other.

review-3:
  title: Respect the expiry
  actors: [review-host, executor]
  sentence: >-
    A proposal SHALL NOT be approved or executed after its expiry, whether or not its Task has been
    marked expired.
  reason: The patient's condition changes even when no pinned resource does.

review-4:
  title: Record every decision
  actors: [review-host]
  sentence: >-
    A Review host SHALL store the proposal and a ChangeProposalDecision before anything is executed,
    in synchronous review too. It SHALL record the rejection of a stored proposal likewise, and
    SHOULD record that of any other.
  reason: Doing without a Task must not mean doing without the record.

review-5:
  title: Supersede explicitly
  actors: [author]
  sentence: >-
    A proposal that takes the place of a different one SHALL name it in proposal-replaces. The
    earlier Task, if still open, SHALL become superseded, and the new Task's basedOn SHALL name it.
  reason: Otherwise both stay in the queue, and both can be approved.

version-1:
  title: Compute the digest one way
  actors: [author, review-host, executor]
  sentence: >-
    A digest SHALL be computed from the canonical form that this guide specifies, and SHALL match
    the published test vectors.
  reason: One system's decision is checked by another, perhaps years later.

version-2:
  title: Carry the version outside references
  actors: [review-host, executor]
  sentence: >-
    A record about a proposal SHALL carry its version and digest in the proposal-snapshot extension,
    and a reader SHALL rely on that rather than on a versioned reference.
  reason: Some servers strip the version from every reference that they store.

version-3:
  title: A revision voids approvals
  actors: [author, review-host, executor]
  sentence: >-
    A revision SHALL be a new version under the same id, validated and summarised afresh. A decision
    SHALL count only for the version and the digest that it names.
  reason: An approval of 20 mg is not an approval of 40 mg.

version-4:
  title: Show what was revised
  actors: [review-host]
  sentence: >-
    A Review host SHOULD show a reviewer what has changed since the version that they last decided
    on, as well as the whole view.
  reason: On a second reading people see what they remember.

view-1:
  title: Show the whole diff
  actors: [review-host]
  sentence: >-
    The view SHALL show the patient, and for every entry its outcome and every element that would be
    created, changed or deleted, extensions and narrative included.
  reason: An element that is too technical to show is a good place to hide something.

view-2:
  title: Generate the summaries
  actors: [author, review-host]
  sentence: >-
    The summary and the entries' intents SHALL be generated from the proposal and its dry run alone,
    when it is submitted and when it is revised. In the view, a Review host SHALL generate them
    again or mark the stored ones as unverified, and SHOULD flag any that are missing or no longer
    true.
  reason: An agent's account of its own work is a claim, and a queue would present it as a fact.

view-3:
  title: Fall back to the diff
  actors: [review-host]
  sentence: >-
    A renderer that is made for one kind of change SHALL fall back to the generic diff for any entry
    that it does not wholly understand.
  reason: >-
    It would otherwise describe the part that it knows, and the rest would be approved unseen.

view-4:
  title: Keep text inert
  actors: [review-host]
  sentence: >-
    Text from a proposal or a chart SHALL be escaped for the medium that shows it, with control and
    bidirectional characters made visible.
  reason: >-
    Markup, a terminal escape or a right-to-left override can make a diff read as something else.

view-5:
  title: Hash the view
  actors: [review-host]
  sentence: >-
    The view hash SHALL cover the digest, and each entry's outcome, before and after. A Review host
    SHALL compute the view again when the reviewer decides, and refuse an approval if its hash
    differs from that of the view shown.
  reason: The chart can change while the view is on the screen.

view-6:
  title: Show the grounds
  actors: [review-host]
  sentence: >-
    The view SHOULD show the reason, marked as the author's claim, and the evidence beside the diff.
  reason: A misreading, or an instruction planted in a fax, can be seen only in the source.

drift-1:
  title: Check for drift each time
  actors: [review-host, executor]
  sentence: >-
    Drift SHALL be classified against the Store's current state whenever a view is built, and again
    immediately before execution. Searches for this SHALL bypass caches.
  reason: >-
    A notification can be lost, and some servers answer a repeated search from a cache for a minute.

drift-2:
  title: Conditions for a rebase
  actors: [review-host, executor]
  sentence: >-
    Drift SHALL be a conflict if the patch no longer gives a valid result, or if the pinned and the
    current version differ in a guarded element. Those are the top-level elements that the patch
    touches or reads, the modifier elements (but for the use of a name, address, contact point or
    identifier), who or what the resource is about, and its security labels. If the patch puts the
    resource in force, any difference beyond its notes, narrative and meta SHOULD be a conflict too.
  reason: Each of these can change what the same new value means.

drift-3:
  title: No history, no rebase
  actors: [review-host, executor]
  sentence: >-
    If the pinned version cannot be read, any drift SHALL be a conflict. An entry-expected-value
    SHALL be used only to explain it.
  reason: One old value, supplied by the author, says nothing about what else has changed.

drift-4:
  title: Look for duplicates
  actors: [review-host, executor]
  sentence: >-
    For each type of resource that can be ordered twice, policy SHOULD define a search for someone
    else's equivalent, such as by patient, code and active status. A match SHOULD be shown as
    already existing.
  reason: >-
    ifNoneExist finds only this proposal's own create, not the same test ordered overnight by a
    colleague.

drift-5:
  title: Watch the grounds
  actors: [review-host]
  sentence: >-
    A Review host SHOULD evaluate pending proposals again when their targets, their evidence, or the
    results of searches that policy names have changed, and flag those whose grounds have moved.
  reason: A new allergy can make a proposal wrong without touching anything that it pins.

validation-1:
  title: Validate three times
  actors: [author, review-host, executor]
  sentence: >-
    A proposal SHALL be validated against this guide, its patch paths and values included, when it
    is submitted or revised, when it is shown, and before it is executed.
  reason: >-
    Whoever can write to the Store can put a proposal there without going through a conforming
    Author.

validation-2:
  title: Validate the result
  actors: [review-host, executor]
  sentence: >-
    A dry run SHALL validate each resource as it would be after the transaction. It SHALL check that
    each reference which the proposal writes is literal and, if local, resolves, and that none names
    something which the proposal deletes.
  reason: >-
    A valid patch can produce an invalid resource, and can write a reference as a plain string.

validation-3:
  title: Protect what confers trust
  actors: [review-host, executor]
  sentence: >-
    Policy SHOULD deny changes to a patient's identity and links, to a resource's subject or
    security labels, and to infrastructure such as Provenance, Subscription and Consent. It SHALL
    deny changes to proposals and the records of their review.
  reason: >-
    These change who can see a record, or whose it is, in ways that a clinical reviewer is not
    placed to judge.

validation-4:
  title: Take no gate from the author
  actors: [review-host]
  sentence: >-
    The risk tier, and the number and qualifications of reviewers, SHALL be computed from policy for
    each review. They SHALL NOT be taken from the proposal or its Task.
  reason: An author could otherwise mark its own work as low in risk.

validation-5:
  title: Ask the Store and the terminology
  actors: [author, review-host, executor]
  sentence: >-
    Where they are available, the resulting resources SHOULD also be checked by the Store's
    $validate or on a disposable copy, and their codes and displays by a terminology server.
  reason: A dry run does not know the Store's own rules, and an invented code is well-formed.

group-1:
  title: Work out the groups
  actors: [review-host, executor]
  sentence: >-
    Entries SHALL be in one group if one refers to the other by urn:uuid or they have the same
    entry-group, directly or through other entries. A group SHALL be approved whole or not at all.
  reason: >-
    Half of a group leaves a reference to nothing, or a dose increase without its blood test.

group-2:
  title: Judge the subset
  actors: [review-host]
  sentence: >-
    A Review host MAY offer approval of only some groups. If it does, it SHALL refuse a selection
    that breaks one of policy's completeness rules.
  reason: What is safe as a whole may not be safe in part.

group-3:
  title: Partial approval is final
  actors: [executor]
  sentence: >-
    After only some groups are written, the state SHALL be partially-applied, and the other groups
    SHALL NOT be executed under this proposal.
  reason: >-
    The commit marker can be won once. What is still wanted is proposed again, against the chart as
    it now is.
