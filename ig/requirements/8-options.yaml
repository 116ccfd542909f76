approval-1:
  title: Count any host's approvals
  level: several-reviewers
  actors: [review-host]
  sentence: >-
    A Review host SHALL find and count approvals as this guide specifies, whichever host recorded
    them, and SHALL NOT execute until enough count.
  reason: >-
    Reviewers who use different products must be able to finish one review.

approval-2:
  title: Say which approvals count
  level: several-reviewers
  actors: [review-host]
  sentence: >-
    A plan SHALL say of each approval whether it counts, and if not, why.
  reason: >-
    A reviewer who is asked again should know what changed.

separate-1:
  title: One write
  level: separate-records
  actors: [review-host]
  sentence: >-
    A Review host SHALL name the chart server on the Task, and SHALL refuse a proposal that would
    make more than one write there.
  reason: >-
    Without a transaction, only a single write is all or nothing.

separate-2:
  title: Send it at most once
  level: separate-records
  actors: [executor]
  sentence: >-
    An Executor SHALL mark the Task, under a pin, before it sends the write, and SHALL NOT send it
    again if its answer is lost.
  reason: >-
    The Task's pin cannot stop a second write to another server.

separate-3:
  title: Leave doubt to a person
  level: separate-records
  actors: [review-host, executor]
  sentence: >-
    A Task whose write is in doubt SHALL stay executing until the write is found or a person settles it,
    and SHALL NOT be settled as not written within five minutes of its mark. A Review host SHOULD offer $settle for that.
  reason: >-
    A write that cannot be found yet may still arrive.
