base: Parameters
title: Change proposal plan
description: What each entry of a proposal would do to the chart as it is now.
purpose: >-
  It is what $plan answers, and so what any application shows to a reviewer. Two hosts that would make
  the same changes give plans with the same digest. The operation lists its parameters.

# The rules are on the root because HL7's validator applies a pattern on a parameter's name to its parts too.
elements:
  Parameters.parameter:
    card: 1..*
    short: The outputs of $plan
    support: true

rules:
  cpl-digests:
    severity: error
    sentence: A plan has one proposal digest and one plan digest.
    reason: A decision is bound to both.
    hint: Add the parameters proposal-digest and plan-digest, each a string with its prefix.
    expression: >-
      parameter.where(name = 'proposal-digest').value.ofType(string)
      .where(matches('^${proposal-digest}$') and ${printable}).count() = 1
      and parameter.where(name = 'plan-digest').value.ofType(string)
      .where(matches('^${plan-digest}$') and ${printable}).count() = 1
    example: The plan digest is missing.

  cpl-entry:
    severity: error
    sentence: An entry has one index, outcome, group, risk and summary.
    reason: An application cannot show an entry without them.
    hint: Give the entry each of those parts once, with a value.
    each: parameter.where(name = 'entry')
    holds: >-
      part.where(name = 'index').value.count() = 1 and part.where(name = 'outcome').value.count() = 1
      and part.where(name = 'group').value.count() = 1 and part.where(name = 'risk').value.count() = 1
      and part.where(name = 'summary').value.count() = 1
    example: The entry has no group.

  cpl-sides:
    severity: error
    sentence: An entry has the before and the after that its outcome calls for.
    reason: What a plan leaves out is written unseen.
    hint: Give a create its after, a delete its before, and an update or a rebase both.
    each: parameter.where(name = 'entry')
    holds: >-
      (part.where(name = 'before').resource.count() = 1 or part.where(name = 'outcome').value.ofType(code)
      .where($this in ('update' | 'rebase' | 'delete' | 'unchanged' | 'exists')).empty())
      and (part.where(name = 'after').resource.count() = 1 or part.where(name = 'outcome').value.ofType(code)
      .where($this in ('create' | 'update' | 'rebase')).empty())
    example: The update has no before.

  cpl-digest:
    severity: error
    sentence: The plan digest is that of this plan.
    reason: Otherwise an approval would be counted for changes that were not shown.
    hint: Compute it from the proposal digest and each entry's outcome, before and after.
    example: The after was changed, and the digest was not.
