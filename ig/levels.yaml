# Each requirement belongs to one level, which is `core` unless it says otherwise.
title: Conformance level
description: Core, and the options that a Review host may add to it.

codes:
  core:
    display: Core
    definition: One reviewer approves or rejects a whole proposal. Any drift is a conflict.
  rebase:
    display: Rebase
    definition: A patch still applies after an edit that cannot have changed its meaning.
  groups:
    display: Groups
    definition: A reviewer may approve part of a proposal.
  several-reviewers:
    display: Several reviewers
    definition: A proposal may need more than one approval, given on any host.
  watch:
    display: Watch
    definition: A waiting proposal is flagged when something that it relies on changes.
  separate-records:
    display: Separate records
    definition: The records of review are on one server, and a chart that takes single writes is on another.
