base: DocumentReference
title: Change proposal envelope
description: Holds a proposal's exact bytes, on a server that refuses or alters a stored transaction.
purpose: >-
  Some servers will not store a transaction Bundle, and others rewrite its references or decimals.
  They leave an attachment alone. The envelope's versions are then the proposal's versions.

elements:
  DocumentReference.meta.security:
    support: true
    short: The proposal's labels
  DocumentReference.identifier:
    support: true
    short: The proposal's identifier
  DocumentReference.status: {pattern: current, short: current}
  DocumentReference.type:
    support: true
    card: 1..1
    pattern: proposal-record#envelope
  DocumentReference.subject:
    support: true
    short: The patient whom the proposal concerns
    targets: [Patient]
  DocumentReference.content: {card: 1..1}
  DocumentReference.content.attachment:
    short: The proposal
  DocumentReference.content.attachment.contentType:
    card: 1..1
    pattern: application/fhir+json
  DocumentReference.content.attachment.data:
    support: true
    card: 1..1
    short: The proposal as JSON in UTF-8
  DocumentReference.content.attachment.url:
    card: 0..0
    definition: Content that is held elsewhere could change without a new version of the envelope.

rules:
  cpe-subject:
    severity: warning
    sentence: An envelope should name its patient.
    reason: A server cannot see into the attachment, so only this puts the draft under the patient's access rules.
    hint: Set subject to the patient whom the proposal concerns.
    expression: subject.exists()
    example: The envelope has no subject.

  cpe-plain:
    context: DocumentReference.content.attachment
    severity: error
    sentence: An envelope's data has no extensions.
    reason: An extension can stand in for the data, so that the envelope would hold nothing.
    hint: Remove _data, and give the proposal's JSON as base64.
    expression: data.extension.empty()
    example: The data carries an extension.

  cpe-content:
    context: DocumentReference.content.attachment.data
    severity: error
    sentence: An envelope holds a valid proposal.
    reason: The server does not look inside, so nothing else would catch a faulty one.
    hint: Validate the proposal, then encode its JSON as base64.
    example: The enclosed proposal's PATCH has no pin.
