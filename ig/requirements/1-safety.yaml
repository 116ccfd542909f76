safety-1:
  title: What was seen is what runs
  actors: [review-host, executor]
  sentence: >-
    A decision SHALL be bound to one version of a proposal, to its digest, and to the view that was
    shown. Only that content SHALL be executed. An approval SHALL NOT go ahead if a target has been
    edited since the view, except as the Rebase option allows.
  reason: A proposal can change between being shown and being run, and so can the record around it.

safety-2:
  title: The view hides nothing
  actors: [review-host]
  sentence: >-
    Two proposals that would write different things SHALL differ in the visible text of their views.
    The "before" SHALL come from the Store, and a summary SHALL NOT replace the diff.
  reason: Whatever the view leaves out is written without review.

safety-3:
  title: Policy judges the resolved change
  actors: [review-host, executor]
  sentence: >-
    Policy SHALL be applied to the elements that a dry run really changes, not to the text of a
    path. Whatever it does not allow, or cannot evaluate, SHALL be denied.
  reason: A path can start with an allowed element and still write a forbidden one.

safety-4:
  title: Rebase narrowly
  actors: [review-host, executor]
  sentence: >-
    A patch SHALL NOT be applied to a later version than it pins, except as the Rebase option
    allows. A DELETE SHALL NOT be rebased.
  reason: A path can find the same number after the unit has changed or the order has been stopped.

safety-5:
  title: Doing nothing is never silent
  actors: [review-host, executor]
  sentence: >-
    An entry that would have no effect SHALL be shown as such. If it has lost its effect when
    it is planned again, the proposal SHALL go back to review.
  reason: The server reports success, and the reviewer believes that something was done.

safety-6:
  title: Exactly once, and all or nothing
  actors: [author, review-host, executor]
  sentence: >-
    An approval SHALL follow this guide's seven steps. The approved entries SHALL be written in one
    transaction that also makes a pinned update of the
    Task, or as the Separate records option specifies. Whatever revises or ends a proposal SHALL
    make a pinned update of the same Task.
  reason: Replies get lost and Executors race, but only one update of a version can win.

safety-7:
  title: Do not trust the server
  actors: [executor]
  sentence: >-
    Before it writes to a chart, an Executor SHALL know from a test of that Store, its own or its
    operator's, that transactions are atomic and that pins are honoured for each method that it will
    use. It SHALL refuse a proposal that it cannot make safe.
  reason: Widely used servers fail at these, and their CapabilityStatements do not say so.

safety-8:
  title: The reviewer's authority, and nobody else's
  actors: [review-host, executor]
  sentence: >-
    A proposal SHALL be executed only in the interaction in which a reviewer confirms its view, and
    with that reviewer's own access. A stored decision SHALL NOT be taken as authority to write.
  reason: >-
    A resource carries no proof of its writer, so whoever stored the proposal may have stored the
    approval.

safety-9:
  title: Data stays exact and private
  actors: [author, review-host, executor]
  sentence: >-
    Decimals, time zones and the extensions of primitives SHALL survive as written. Patient data
    SHALL stay out of logs, and a token SHALL be sent only to the servers that it is for. Chart text SHALL be
    shown as text.
  reason: 1.50 says more than 1.5, and a draft is as private as its chart.
