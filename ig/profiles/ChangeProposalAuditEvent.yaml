base: AuditEvent
title: Change proposal AuditEvent
description: Records an attempt to execute a proposal, a rebase, or a deletion.
purpose: >-
  A Provenance exists only for what was written and is still there. This covers the rest: attempts
  that failed, pins that were moved, and resources that are gone. It holds no text from the chart.

elements:
  AuditEvent.extension:snapshot: {extension: proposal-snapshot, card: 1..1, support: true}
  AuditEvent.extension:result: {extension: execution-result, card: 0..1, support: true}
  AuditEvent.type:
    pattern: http://terminology.hl7.org/CodeSystem/audit-event-type#rest
  AuditEvent.subtype:
    support: true
    card: 1..*
    short: execute | rebase | delete, and optionally the RESTful interaction
  AuditEvent.action:
    card: 1..1
    short: E to execute, U for a rebase, D for a deletion
  AuditEvent.recorded:
    short: When it happened
  AuditEvent.outcome: {card: 1..1, support: true}
  AuditEvent.agent:
    short: The reviewer under whose authority it ran
  AuditEvent.agent.who: {card: 1..1, support: true}
  AuditEvent.entity:
    card: 1..*
    short: The stored proposal, the patient, and what was rebased or deleted
  AuditEvent.entity.what:
    support: true
    short: A deleted resource is named by identifier, not by reference
  AuditEvent.entity.name:
    support: true
    short: Type/id of what was rebased or deleted, for a search
  AuditEvent.entity.detail:
    support: true
    short: pinned-version, and for a rebase also rebased-version

rules:
  cpa-event:
    severity: error
    sentence: >-
      An AuditEvent records one kind of event, with its action: E for execute, U for rebase, D for
      delete.
    reason: Auditors search by either, and must find the same events.
    hint: Give one subtype from ${CS}/proposal-event, and the action that goes with it.
    expression: >-
      subtype.empty() or action.empty()
      or (subtype.where(system = '${CS}/proposal-event').count() = 1
      and subtype.where(system = '${CS}/proposal-event')
      .all((code & ' ' & %resource.action) in ('execute E' | 'rebase U' | 'delete D')))
    example: An execution has the action R.

  cpa-result:
    severity: error
    sentence: An attempt to execute has a result, and its outcome is 0 only if that is applied or replayed.
    reason: If every failure looks alike, people approve again without knowing what went wrong.
    hint: Add ${SD}/execution-result. Use outcome 0 for applied and replayed, and 4, 8 or 12 otherwise.
    expression: >-
      subtype.where(system = '${CS}/proposal-event' and code = 'execute').empty() or outcome.empty()
      or extension.where(url = '${SD}/execution-result').value.ofType(Coding)
      .where((code = 'applied' or code = 'replayed') = (%resource.outcome = '0')).exists()
    example: The result is conflict, but the outcome is success.

  cpa-proposal:
    severity: error
    sentence: The proposal that the snapshot names is one of the entities.
    reason: A proposal's audit trail is found by a search on entity.
    hint: Add an entity whose "what" refers to the stored proposal.
    expression: >-
      entity.empty() or ${snapshot-proposal}.all($this in %resource.entity.what.reference.${unversioned})
    example: The only entity is the patient.

  cpa-version:
    severity: error
    sentence: A rebase or a deletion names its target with the version that was pinned.
    reason: The version is what lets someone read, from history, what was deleted or what had changed.
    hint: On the target's entity, add a detail of type "pinned-version" with a valueString.
    expression: >-
      subtype.where(system = '${CS}/proposal-event' and (code = 'rebase' or code = 'delete')).empty()
      or entity.empty() or entity.detail.where(type = 'pinned-version').exists()
    example: The deletion does not say which version was deleted.

  cpa-name:
    context: AuditEvent.entity
    severity: warning
    sentence: What was rebased or deleted should have its Type/id as its name.
    reason: A deleted resource cannot be referred to, so only a search by entity-name finds who deleted it.
    hint: 'On the entity, add "name": "Type/id".'
    expression: name.exists() or detail.where(type = 'pinned-version').empty()
    example: The deleted resource is given only by identifier.
