store-1:
  title: Store without executing
  actors: [store]
  sentence: A Store SHALL NOT execute a Bundle that is created or updated at /Bundle.
  reason: The whole pattern rests on this.

store-2:
  title: Give back what was stored
  actors: [store]
  sentence: >-
    A Store SHALL give back a stored proposal with the same digest, at least inside an envelope. It
    SHOULD do so as a Bundle.
  reason: A decision is bound to the digest.

store-3:
  title: Be atomic
  actors: [store]
  sentence: >-
    A Store SHALL apply a transaction wholly or not at all, and answer a failed one with an error
    status.
  reason: Otherwise the Task's state proves nothing.

store-4:
  title: Honour pins on updates
  actors: [store]
  sentence: >-
    A Store SHALL give each change a new meta.versionId, and SHALL fail a transaction with 412 or
    409 if the pin of a PUT or PATCH is stale.
  reason: This prevents a lost edit, and a second execution.

store-5:
  title: Honour pins on deletes
  actors: [store]
  sentence: A Store SHOULD fail a transaction if the pin of a DELETE is stale.
  reason: R4 does not require it, but no deletion is safe without it.

store-6:
  title: Keep history
  actors: [store]
  sentence: A Store SHOULD serve earlier versions of clinical resources and of proposals.
  reason: Rebasing and audit both read them.

store-7:
  title: Rewrite internal references
  actors: [store]
  sentence: >-
    A Store SHALL replace each urn:uuid reference to an earlier entry of a transaction with the id
    that it assigns, inside patches too. It SHOULD do so for a reference to a later one.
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
    the patch exactly, and change nothing else.
  reason: An Executor can fall back on PUT after a refusal, but not after a wrong result.

store-10:
  title: Search afresh
  actors: [store]
  sentence: >-
    A Store SHALL support the searches that its CapabilityStatement here requires, and SHALL
    reflect writes in them in order and within a minute. It SHOULD answer from current data when
    asked with Cache-Control: no-cache.
  reason: >-
    Queues and duplicate checks look for what has just been written, and an Executor waits for a
    search that lags.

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
    A Store SHOULD let a decision be created only by the agent that it names, and SHOULD NOT let a
    client change or delete one.
  reason: Only then can one reviewer rely on another's approval.

store-13:
  title: Give review records to their patient
  actors: [store]
  sentence: >-
    Under a patient/ scope, a Store SHOULD treat a Task as belonging to the patient whom it is for,
    and a Provenance as belonging to the patient of its targets.
  reason: >-
    R4's Patient compartment does not, so an application that was launched for one patient could not
    review.

store-14:
  title: Say whose a token is
  actors: [store]
  sentence: >-
    A Store's authorization server SHALL offer SMART token introspection, and SHALL give fhirUser for
    a token that was issued to a person with that scope.
  reason: SMART only recommends both, and without them a host cannot know who is deciding.
