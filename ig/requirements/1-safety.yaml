safety-1:
  title: What was seen is what runs
  actors: [review-host, executor]
  sentence: >-
    A decision SHALL be bound to one version of a proposal, to the digest of its content, and to the
    view that was shown. What is executed SHALL differ from that content only in the ways that this
    guide lists.
  reason: >-
    A proposal can change between being shown and being run, and a version number alone does not
    prove that it has not.

safety-2:
  title: The view hides nothing
  actors: [review-host]
  sentence: >-
    Any change to what would be written SHALL change the visible text of the view. The "before"
    SHALL come from the Store, and a summary SHALL only label the diff, never replace it.
  reason: >-
    A reviewer approves what they read. Whatever the view leaves out is written without review.

safety-3:
  title: Policy judges the resolved change
  actors: [review-host, executor]
  sentence: >-
    Policy SHALL be applied to the elements that a dry run really changes, not to the text of a
    path. Whatever it does not allow, or cannot evaluate, SHALL be denied.
  reason: >-
    A test on a path's prefix is beaten by a union, by an add with a name, or by replacing a parent.

safety-4:
  title: Rebase narrowly
  actors: [review-host, executor]
  sentence: >-
    A patch SHALL NOT be applied to a later version than it pins, unless the pinned version can be
    read and every condition for a rebase holds. A DELETE SHALL NOT be rebased.
  reason: >-
    A path can still match, and find the same number, after the unit has changed or the order has
    been stopped.

safety-5:
  title: A silent no-op is a change of meaning
  actors: [review-host, executor]
  sentence: >-
    A create that already exists, a delete whose target has gone, and a patch that changes nothing
    SHALL be shown as such. If that arises after approval, the proposal SHALL go back to review.
  reason: >-
    The server reports success in each case, and the reviewer would believe that they had caused
    something which they had not.

safety-6:
  title: Exactly once, and all or nothing
  actors: [author, review-host, executor]
  sentence: >-
    The approved groups SHALL be written in one transaction that also makes a pinned update of the
    commit marker. Whatever revises or ends a proposal SHALL make a pinned update of the same
    marker.
  reason: >-
    Replies get lost, processes crash and executors race. Conditional creates race too, but only one
    update of a version can win.

safety-7:
  title: Do not trust the server
  actors: [executor]
  sentence: >-
    Before its first clinical write to a Store, an Executor SHALL establish, by probes on records of
    its own that are meant to fail, that transactions are atomic and that pins are honoured for each
    method that it will use. It SHALL refuse a proposal that it cannot make safe.
  reason: >-
    Widely used servers ignore a pin on a DELETE, or keep half of a failed transaction, and their
    CapabilityStatements do not say so.

safety-8:
  title: The reviewer's authority, and nobody else's
  actors: [review-host, executor]
  sentence: >-
    A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and
    with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.
  reason: >-
    Plain FHIR does not say who wrote a resource, so whoever can store a proposal may be able to
    store an approval of it.

safety-9:
  title: Data stays exact and private
  actors: [author, review-host, executor]
  sentence: >-
    Decimals, time zones and the extensions of primitives SHALL survive as written. Chart text SHALL
    be shown as text. Patient data SHALL stay out of logs, and a token SHALL be sent only to the
    Store that it is for.
  reason: >-
    1.50 says more than 1.5, and a draft holds the same private and untrusted text as the chart that
    it came from.
