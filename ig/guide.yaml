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
version: 0.1.0
status: draft
date: 2027-01-02
publisher: The fhir-change-proposals project
license: CC0-1.0
fhir-version: 4.0.1
release-note: The first draft, for trial and comment.
description: >-
  How software, an AI agent included, proposes changes to a patient's record as a FHIR transaction
  that is stored but not executed, and how a person reviews it and has it applied exactly once.

profiles:
  - ChangeProposalBundle
  - ChangeProposalPatch
  - ChangeProposalReviewTask
  - ChangeProposalEnvelope
  - ChangeProposalDecision
  - ChangeProposalProvenance
  - ChangeProposalAuditEvent

# In reading order. The pages of `spec` are normative.
pages:
  home: [index]
  spec: [overview, proposals, review, execution, agents, security]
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
