store-1:
  title: Store without executing
  actors: [store]
  sentence: A Store SHALL NOT execute a Bundle that is created or updated at /Bundle.
  reason: The whole pattern rests on this.

store-2:
  title: Give back what was stored
  actors: [store]
  sentence: >-
    A Store SHALL give back a stored proposal with the same digest, either as a Bundle or inside an
    envelope. It SHOULD do so as a Bundle.
  reason: A decision is bound to the digest.

store-3:
  title: Be atomic
  actors: [store]
  sentence: >-
    A Store SHALL apply a transaction wholly or not at all, and answer a failed one with an error
    status.
  reason: Otherwise the commit marker says nothing about the changes beside it.

store-4:
  title: Honour pins on updates
  actors: [store]
  sentence: >-
    A Store SHALL give each change to a resource a new meta.versionId, and SHALL fail a transaction
    in which the ifMatch of a PUT or PATCH is not the current version, with 412 or 409.
  reason: This is what prevents a lost edit, and a second execution.

store-5:
  title: Honour pins on deletes
  actors: [store]
  sentence: >-
    A Store SHOULD fail a transaction in which the ifMatch of a DELETE is not the current version.
  reason: R4 does not require it, but without it no proposal that deletes can be executed safely.

store-6:
  title: Keep history
  actors: [store]
  sentence: >-
    A Store SHOULD answer a read of an earlier version, for clinical resources and for proposals.
  reason: >-
    Without it nothing can be rebased, and nobody can read what an earlier decision was about.

store-7:
  title: Rewrite internal references
  actors: [store]
  sentence: >-
    A Store SHALL replace each urn:uuid reference in a transaction with the id that it assigns,
    inside any patch that it accepts too.
  reason: Entries refer to resources that have no id until then.

store-8:
  title: Create conditionally
  actors: [store]
  sentence: >-
    A Store SHALL honour ifNoneExist on an identifier, creating nothing if one resource matches.
  reason: It is a second guard against a replay.

store-9:
  title: Patch correctly or not at all
  actors: [store]
  sentence: >-
    A Store MAY accept JSON Patch or FHIRPath Patch in a transaction. If it does, it SHOULD apply
    the patch exactly, leaving the rest of the resource as it was.
  reason: >-
    An Executor can always fall back on a pinned PUT, but only if it can tell that it needs to.

store-10:
  title: Search afresh
  actors: [store]
  sentence: >-
    A Store SHALL support the searches that its CapabilityStatement in this guide requires, and
    answer from current data when asked with Cache-Control: no-cache.
  reason: Queues, duplicate checks and reconciliation all look for what has just been written.

store-11:
  title: Enforce access on each entry
  actors: [store]
  sentence: >-
    A Store SHALL check the caller's access for every entry of a transaction, and SHOULD give an
    Author no access to write to the chart.
  reason: Review is only a convention if the agent's own token can make the change.

store-12:
  title: Protect decisions
  actors: [store]
  sentence: >-
    A Store SHOULD let a decision be created, changed or deleted only by the agent that it names.
  reason: Only then can one reviewer rely on another's approval.
