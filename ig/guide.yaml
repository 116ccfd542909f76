# After any change in this folder, run:
#   python -m fhir_proposals.guide
#   python -m fhir_proposals.publish.fsh

# Before publishing, replace `canonical` with an address that you own. Add `feedback`, an https: or
# mailto: address, so that readers know where to send comments.
canonical: https://fhir-change-proposals.github.io/ig
# The canonical that the examples and pages are written with, which the build swaps for the one
# above. Leave it as it is.
written-canonical: https://fhir-change-proposals.github.io/ig
package-id: change-proposals.fhir.r4
name: ChangeProposals
title: FHIR Change Proposals
# When you raise this, copy the last release's package.tgz to previous-release.tgz.
version: 0.2.0
status: draft
date: 2027-01-04
publisher: The fhir-change-proposals project
license: CC0-1.0
fhir-version: 4.0.1
release-note: >-
  Hosts from different vendors can now share a queue. This draft adds levels, the operations, a portable
  plan and SMART scopes, and makes the Task the only commit marker.
description: >-
  How software, an AI agent included, proposes changes to a patient's record as a FHIR transaction
  that is stored but not executed, and how a person reviews it and has it applied exactly once.

# The conformance clause.
conformance: >-
  Software conforms as one or more actors, at Core and any options that it declares. It does so by
  meeting every SHALL of the numbered requirements of those levels that name those actors, and by writing
  only resources that conform. The procedures on the normative pages bind the actors that carry
  them out. A resource conforms to its profile when it is valid against it, and breaks none of its rules
  whose severity is error. It need not say so in meta.profile. SHALL, SHOULD and MAY have the meanings
  that FHIR gives them.

profiles:
  - ChangeProposalBundle
  - ChangeProposalPatch
  - ChangeProposalReviewTask
  - ChangeProposalHostedTask
  - ChangeProposalEnvelope
  - ChangeProposalPlan
  - ChangeProposalDecision
  - ChangeProposalProvenance
  - ChangeProposalAuditEvent

# Records from version 0.1 may carry these, and stay valid.
retired-extensions: [execution-state, execution-output]

# In reading order. The pages of `spec` are normative.
pages:
  home: [index]
  spec: [overview, proposals, review, execution, options, operations, records, requirements, agents, security]
  guidance: [tutorial, checklist, servers, mappings, decisions]

# Any text in this folder's YAML may say ${name}. ${canonical} is always defined.
terms:
  SD: ${canonical}/StructureDefinition
  CS: ${canonical}/CodeSystem
  id: "[A-Za-z0-9.-]{1,64}"
  type: "[A-Z][A-Za-z]+"
  # The end of a reference, after its type.
  instance: /${id}(/_history/${id})?$
  # Engines disagree on whether $ matches before a final line break, so every pattern that ends
  # in $ is paired with this test.
  printable: matches('[^!-~]').not()
  proposal-digest: "sha256(-v2)?:[0-9a-f]{64}"
  plan-digest: "plan-sha256:[0-9a-f]{64}"
  participant: http://terminology.hl7.org/CodeSystem/provenance-participant-type
  snapshot-proposal: >-
    extension.where(url = '${SD}/proposal-snapshot').extension.where(url = 'proposal').value
  person: >-
    where(matches('(^|/)(Practitioner|PractitionerRole|Patient|RelatedPerson)${instance}')
    and ${printable}).exists()
  unversioned: select(replaceMatches('/_history/.*', ''))
  resolved-later: where(toString().matches('urn:uuid:|^${type}[?][^ =]+='))
  one-content: >-
    iif(part.exists(), value.empty() and resource.empty(), value.exists() xor resource.exists())
  references: "%resource.entry.resource.descendants().ofType(Reference).reference"
