# On the proposal. Its author controls all of these, so none of them gates a write.

proposal-summary:
  title: Proposal summary
  description: What the proposal would change, in a sentence or two.
  purpose: >-
    A work queue needs one line for each proposal. It is generated from the entries and their dry
    run, so it labels the diff and never replaces it.
  context: [Bundle.meta]
  card: 0..1
  value: {type: string}

proposal-reason:
  title: Proposal reason
  description: Why the author proposes these changes.
  purpose: The diff shows what would change. Only the author can say why, and this is shown as its claim.
  context: [Bundle.meta]
  card: 0..1
  value: {type: string}

proposal-evidence:
  title: Proposal evidence
  description: Something that the author relied on, as Type/id, Type/id/_history/version, or an absolute URL.
  purpose: >-
    A reviewer checks a proposal against its sources, and a Review host watches them for change. It
    is a uri because a Reference outside a Bundle's entries cannot be relative.
  context: [Bundle.meta]
  card: 0..*
  value: {type: uri}

proposal-replaces:
  title: Proposal replaces
  description: A different stored proposal that this one supersedes, as Bundle/id or DocumentReference/id.
  purpose: >-
    Two proposals that compete must not both be applied. A revision of the same proposal needs no
    link, since it is a new version under the same id.
  context: [Bundle.meta]
  card: 0..*
  value: {type: uri}

proposal-author:
  title: Proposal author
  description: The software or person that wrote the proposal, as Type/id.
  purpose: >-
    The Provenance of the changes names their author. It is a claim, so a host also records as an
    author the caller whom it has authenticated.
  context: [Bundle.meta]
  card: 0..1
  value: {type: uri}

entry-intent:
  title: Entry intent
  description: What one entry would change, in a line.
  purpose: It heads the entry's diff in words that a clinician uses. Like the summary, it is generated.
  context: [Bundle.entry]
  card: 0..1
  value: {type: string}

entry-group:
  title: Entry group
  description: A name shared by entries that must be approved together or not at all.
  purpose: >-
    Entries that refer to each other are grouped anyway. This joins those that belong together for a
    clinical reason, such as a dose increase and its blood test. It can never split a group.
  context: [Bundle.entry]
  card: 0..1
  value: {type: string}

entry-expected-value:
  title: Entry expected value
  description: What a patch's path selected in the version that its author read.
  purpose: >-
    On a Store without history, it lets a conflict be explained: "the author saw 10, and it is now
    15". It is never shown as the "before", and never permits a rebase.
  context: [Bundle.entry]
  card: 0..*
  parts:
    path:
      card: 1..1
      type: string
      short: The path of one of the entry's operations
      definition: The path, exactly as the operation spells it.
    value:
      card: 1..1
      type: string
      short: What it selected, as JSON text
      definition: >-
        The element as JSON, an array for the list of an insert or a move, or null if the path
        selected nothing. It is text so that it can hold any type, a relative Reference included.

# On the records of review and execution.

demand-scope:
  title: Demand scope
  description: The request.url of the entries to which a demand on a review Task applies.
  purpose: >-
    A reviewer who approves only the harmless group need not meet what policy asked of another. It
    is the URL, and not the entry's position, so that the demand follows its entry through revisions.
  context: [Task.input]
  card: 0..*
  value: {type: string}

proposal-snapshot:
  title: Proposal snapshot
  description: One version of one stored proposal, with the digest of its content.
  purpose: >-
    A record must say exactly which content it is about. Some servers strip the version from a
    Reference, and a version alone does not prove that the content is unaltered.
  context: [Provenance, AuditEvent]
  card: 0..1
  parts:
    proposal:
      card: 1..1
      type: uri
      short: Bundle/id or DocumentReference/id
      definition: The stored proposal, or its envelope, without a version.
    version:
      card: 1..1
      type: id
      short: Its meta.versionId
      definition: The version that the Store gave to the stored proposal, or to its envelope.
    digest:
      card: 1..1
      type: string
      short: The digest of the proposal
      definition: The digest of the proposal Bundle in that version, and never of its envelope.
  shown-on: ChangeProposalDecision
  rules:
    cps-proposal:
      severity: error
      sentence: A snapshot names a Bundle or a DocumentReference, as Type/id without a version.
      reason: The proposal is on the same Store as its records, and the version has a part of its own.
      hint: Write Bundle/<id> or DocumentReference/<id>, and put the version in the part "version".
      expression: >-
        extension.where(url = 'proposal').value.ofType(uri)
        .all(matches('^(Bundle|DocumentReference)/${id}$') and ${printable})
      example: The snapshot names the Task instead of the proposal.
    cps-digest:
      severity: error
      sentence: "A digest is sha256-v2:, or from version 0.1 sha256:, followed by 64 lower-case hexadecimal digits."
      reason: Digests are compared as text, so there is one way to write each.
      hint: Compute it from the canonical form, and keep the prefix.
      expression: >-
        extension.where(url = 'digest').value.ofType(string)
        .all(matches('^${proposal-digest}$') and ${printable})
      example: The digest lacks its prefix.
    cps-plain:
      severity: error
      sentence: A snapshot's version has no extensions.
      reason: An extension can stand in for the value, so that the record would name no version.
      hint: Remove _valueId, and give the stored proposal's meta.versionId.
      expression: extension.where(url = 'version').value.extension.empty()
      example: The version carries an extension.

view-hash:
  title: View hash
  description: A hash of the view that the reviewer saw. Its form is the Review host's own.
  purpose: >-
    The plan digest fixes what would be written. This also fixes the words and warnings in which one
    host showed it, and no other host compares it.
  context: [Provenance]
  card: 0..1
  value: {type: string}

plan-digest:
  title: Plan digest
  description: The digest of the plan that was decided on.
  purpose: >-
    The same proposal means something else against a different chart. This fixes each entry's before
    and after in a form that any host can work out again.
  context: [Provenance]
  card: 0..1
  value: {type: string}

grounds:
  title: Grounds
  description: The versions of a proposal's evidence, or of what one search found.
  purpose: >-
    A proposal can become wrong through a record that it does not change. On a Task this is what its
    author relied on, and on a decision what the reviewer saw.
  context: [Task, Provenance]
  card: 0..*
  parts:
    search:
      card: 0..1
      type: string
      short: Type?parameters
      definition: A search on the chart, ready to be sent. It is absent where the records are the evidence.
    version:
      card: 0..*
      type: string
      short: Type/id/_history/version
      definition: One record. It is text because some servers strip the version from a Reference.

approved-group:
  title: Approved group
  description: A group of entries that was approved, and so is written as a whole.
  purpose: >-
    Listing the entries lets another system see what was approved without working out the groups
    again. They are given by position because a Store rewrites urn:uuid values in a transaction.
  context: [Provenance]
  card: 0..*
  parts:
    name:
      card: 1..1
      type: string
      short: What the view called the group
      definition: The label under which the reviewer saw the group.
    entry:
      card: 1..*
      type: unsignedInt
      short: An entry's position, from 0
      definition: The index in Bundle.entry of one of the group's entries, in the snapshot's version.

risk-tier:
  title: Risk tier
  description: The tier that policy gave the proposal when the decision was made.
  purpose: It records how much care the review was given. A host computes the tier afresh for each review.
  context: [Provenance]
  card: 0..1
  value: {type: Coding, binding: risk-tier}

proposal-entry:
  title: Proposal entry
  description: The position in the proposal, from 0, of the entry that wrote this.
  purpose: If the transaction's response is lost, this is how a created resource is traced to its entry.
  context: [Provenance.target, Provenance.entity]
  card: 0..1
  value: {type: unsignedInt}

execution-result:
  title: Execution result
  description: What came of an attempt to execute a proposal.
  purpose: AuditEvent.outcome says only how bad a failure was. This says which kind it was.
  context: [AuditEvent]
  card: 0..1
  value: {type: Coding, binding: execution-result}

# On a Review host's CapabilityStatement.

conformance-level:
  title: Conformance level
  description: A level of this guide that a Review host meets.
  purpose: The options share the same operations, so a client or a test cannot otherwise tell which a host has.
  context: [CapabilityStatement]
  card: 0..*
  value: {type: code, binding: level}
