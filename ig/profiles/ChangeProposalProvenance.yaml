base: Provenance
title: Change proposal Provenance
description: Ties the resources that a proposal wrote to its author, its reviewers and the approved version.
purpose: >-
  It travels inside the executed transaction, so the changes never exist without it. Someone who
  reads the chart can find out from it that software drafted an entry, and who agreed.

elements:
  Provenance.meta: {card: 1..1}
  Provenance.meta.tag: {slice-by: $this}
  Provenance.meta.tag:record:
    support: true
    card: 1..1
    short: Lets a search find executions
    pattern: proposal-record#execution
  Provenance.extension:snapshot: {extension: proposal-snapshot, card: 1..1, support: true}
  Provenance.extension:group: {extension: approved-group, card: 0..*, support: true}
  Provenance.target:
    support: true
    short: What was created or patched
    definition: >-
      Each created resource, by its urn:uuid until the Store rewrites it, and each patched one, as
      Type/id. A deleted resource is never a target. If nothing else is left, the target is the
      stored proposal.
  Provenance.target.extension:entry: {extension: proposal-entry, card: 0..1, support: true}
  Provenance.recorded:
    support: true
    short: When it was executed
  Provenance.policy:
    support: true
    short: URL|revision of the host's policy
  Provenance.reason:
    support: true
    short: AIAST, when AI took part
  Provenance.activity:
    card: 1..1
    pattern: proposal-activity#apply
  Provenance.agent: {slice-by: type}
  Provenance.agent:author:
    support: true
    card: 1..*
    short: Who or what wrote the proposal
  Provenance.agent:author.type:
    card: 1..1
    pattern: ${participant}#author
  Provenance.agent:verifier:
    support: true
    card: 1..*
    short: Each reviewer who approved it
  Provenance.agent:verifier.type:
    card: 1..1
    pattern: ${participant}#verifier
  Provenance.agent:verifier.onBehalfOf:
    short: Who delegated the review, or their organisation
  Provenance.agent:editor:
    support: true
    card: 0..*
    short: Each reviewer who amended it
  Provenance.agent:editor.type:
    card: 1..1
    pattern: proposal-participant#editor
  Provenance.entity:
    support: true
    card: 1..*
    short: The stored proposal, and the decisions

rules:
  cpv-source:
    severity: error
    sentence: The proposal that the snapshot names is an entity with the role source.
    reason: A search by entity is how anyone finds out whether a proposal was executed.
    hint: 'Add an entity with "role": "source" whose "what" refers to the stored proposal.'
    expression: >-
      entity.empty() or ${snapshot-proposal}
      .all($this in %resource.entity.where(role = 'source').what.reference.${unversioned})
    example: The only entity is the decision.

  cpv-verifier:
    severity: error
    sentence: Each verifier is a person, named by a literal reference.
    reason: The record exists to show which person answered for the change.
    hint: Refer to a Practitioner, PractitionerRole, Patient or RelatedPerson, as Type/id.
    each: agent.where(type.coding.where(system = '${participant}' and code = 'verifier').exists()).who
    holds: reference.${person}
    example: The verifier is a Device.

  cpv-independent:
    severity: error
    sentence: No verifier is also an author.
    reason: An author who approves their own proposal has not been reviewed.
    hint: Have someone else review it. A person who needs no review writes to the chart directly.
    each: >-
      agent.where(type.coding.where(system = '${participant}' and code = 'verifier').exists())
      .who.reference
    holds: >-
      (replaceMatches('/_history/.*', '') in %resource.agent.where(type.coding.where(system = '${participant}'
      and code = 'author').exists()).who.reference.${unversioned}).not()
    example: The same practitioner is the author and the verifier.

  cpv-ai:
    severity: warning
    sentence: When AI took part, an author should be a Device.
    reason: Those who look for a faulty model's work search for its Device.
    hint: Add an agent of type author that refers to the AI system's Device.
    expression: >-
      reason.coding.where(system = 'http://terminology.hl7.org/CodeSystem/v3-ObservationValue'
      and code = 'AIAST').empty()
      or agent.where(type.coding.where(system = '${participant}' and code = 'author').exists())
      .who.reference.where(matches('(^|/)Device/')).exists()
    example: The reason is AIAST, but the only author is a practitioner.
