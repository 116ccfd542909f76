title: Refusal
description: Why a Review host did not do what an operation asked.

# `issue` is the OperationOutcome's issue.code, and `status` the HTTP status.
codes:
  bad-request:
    display: Bad request
    status: 400
    issue: invalid
    definition: The body cannot be read, or a parameter is missing, repeated, of the wrong type or not one of its values.
  unauthenticated:
    display: Not signed in
    status: 401
    issue: login
    definition: There is no token, or it is not active.
  token-expired:
    display: Token expired
    status: 401
    issue: expired
    definition: The token has expired. A host that cannot tell this says unauthenticated.
  forbidden:
    display: Forbidden
    status: 403
    issue: forbidden
    definition: The Store does not let the caller read or write something that this call needs.
  not-a-person:
    display: Not a person
    status: 403
    issue: forbidden
    definition: Only a person decides, and the token names none.
  own-proposal:
    display: Own proposal
    status: 403
    issue: forbidden
    definition: The caller is an author, or an editor where someone else is demanded, and may not approve.
  not-qualified:
    display: Not qualified
    status: 403
    issue: forbidden
    definition: The caller lacks a qualification that is demanded.
  not-found:
    display: Not found
    status: 404
    issue: not-found
    definition: The Store has no such Task, or it is not the review of a stored proposal.
  wrong-state:
    display: Wrong state
    status: 409
    issue: conflict
    definition: The Task's state does not allow this, or someone else moved the Task first.
  expired:
    display: Expired
    status: 409
    issue: conflict
    definition: The Task is expired, or its expiry has passed, so it cannot be approved.
  stale-view:
    display: Stale view
    status: 409
    issue: conflict
    definition: The proposal, a target or the grounds changed after the view. A target is checked up to the commit, and the rest up to step 5. Plan again.
  duplicate-review:
    display: Duplicate review
    status: 409
    issue: duplicate
    definition: The proposal has been applied or is running under another Task, or is in the queue with other content.
  too-large:
    display: Too large
    status: 413
    issue: too-long
    definition: The request is past the host's limit.
  invalid-proposal:
    display: Invalid proposal
    status: 422
    issue: invalid
    definition: The Bundle that was sent is not a valid proposal.
  blocked:
    display: Blocked
    status: 422
    issue: business-rule
    definition: An entry is blocked, or a finding about the whole proposal or its Task is an error.
  other-policy:
    display: Other policy
    status: 422
    issue: business-rule
    definition: The Task is under a policy, or demands a profile, that this host does not have.
  unsupported:
    display: Unsupported
    status: 422
    issue: not-supported
    definition: It needs an option that this host lacks, or more than that option allows.
  unsafe-store:
    display: Unsafe store
    status: 422
    issue: not-supported
    definition: The Store is not known to give a guarantee that this proposal needs.
  store-rejected:
    display: Rejected by the Store
    status: 422
    issue: processing
    definition: The Store refused the changes or a record of the review as invalid.
  throttled:
    display: Throttled
    status: 429
    issue: throttled
    definition: The caller has sent too many requests.
  store-unavailable:
    display: Store unavailable
    status: 503
    issue: transient
    definition: The Store could not be reached, or kept failing. Try again.
  outcome-unknown:
    display: Outcome unknown
    status: 504
    issue: timeout
    definition: The changes were sent, and may have been made. Do not enter them by hand. The Task will tell.
