"""Short ways to get the view of one change."""

from fhir_proposals.fhir.patch import diff
from fhir_proposals.proposal.view import build_view
from tests.proposal.clinic import new, patch, planned, post, saying


def view_of_edit(before, after, *others, **options):
    target = f"{before['resourceType']}/{before['id']}"
    entry = saying(patch(target, *diff(before, after)["parameter"]), intent="An edit")
    return build_view(planned(entry, records=[before, *others]), **options)


def edited(before, after):
    return view_of_edit(before, after).entries[0]


def created(resource):
    return build_view(planned(saying(post(new(resource)), intent="An addition"))).entries[0]


def flagged(entry, rule):
    return [flag.text for flag in (*entry.flags, *entry.notes) if flag.rule == rule]
