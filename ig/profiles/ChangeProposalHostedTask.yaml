base: ChangeProposalReviewTask
title: Hosted review Task
description: A review Task as a Review host leaves it, which says exactly what is under review.
purpose: >-
  An Author may write a bare Task. Before anything is decided, a host adds what another host needs to
  find that Task, and to tell whether its proposal has been revised. It does so in its first update.

elements:
  Task.identifier: {card: 1..*}
  Task.businessStatus: {card: 1..1}
  Task.lastModified: {card: 1..1}
  Task.input: {card: 2..*}
  Task.input:version: {card: 1..1}
  Task.input:digest: {card: 1..1}

rules:
  cph-code:
    context: Task
    severity: error
    sentence: The code includes this guide's code for a review.
    reason: It tells a review from any other Task, without reading its focus.
    hint: Add the coding ${CS}/proposal-record#review beside fulfill.
    expression: code.coding.where(system = '${CS}/proposal-record' and code = 'review').exists()
    example: The code is only fulfill.
