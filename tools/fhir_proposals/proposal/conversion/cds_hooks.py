"""Read the suggestions of CDS Hooks, and write a plan as one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, text
from fhir_proposals.fhir.memory.rewriting import rewrite_links
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.conversion.requested import RequestedChange, Requests
from fhir_proposals.proposal.metadata import Metadata, read_metadata, text_of
from fhir_proposals.proposal.model import Plan
from fhir_proposals.proposal.view import with_summaries

_ACTIONS = {"POST": "create", "PATCH": "update", "DELETE": "delete"}
_MARKS = ("cards", "systemActions", "suggestions", "indicator", "actions")


class _Offer(NamedTuple):
    number: int
    suggestion: Resource
    card: Resource

    @property
    def name(self) -> str:
        return f"{self.number}. {text(self.suggestion, 'label') or 'Suggestion'}"


def is_cds_hooks(value: Resource) -> bool:
    """Whether this is a response, a card, a suggestion or an action."""
    is_action = value.get("type") in _ACTIONS.values()
    return "resourceType" not in value and (is_action or any(key in value for key in _MARKS))


def read_cds_hooks(value: Resource, place: str, chosen: str | None, found: Requests) -> None:
    """Add the actions of each suggestion as a group, or only those of the `chosen` one."""
    offers = [_Offer(n, *pair) for n, pair in enumerate(_suggestions(value, place), 1)]
    names = "".join(f"\n  {offer.name}" for offer in offers)
    if chosen is not None:
        offers = [
            offer
            for offer in offers
            if chosen in (str(offer.number), *(offer.suggestion.get(k) for k in ("uuid", "label")))
        ]
        if len(offers) != 1:
            raise Refused(f'{place}: "{chosen}" does not name one of the suggestions:{names}')
    elif any(
        len(_listed(offer.card, "suggestions", place)) > 1
        for offer in offers
        if offer.card.get("selectionBehavior") != "any"
    ):
        raise Refused(
            f"{place}: A card offers alternatives. Choose one with --suggestion, by its number,"
            f" label or uuid:{names}"
        )
    for card in _listed(value, "cards", place):
        if not any(offer.card is card for offer in offers):
            summary, urgency = text(card, "summary"), text(card, "indicator")
            found.notes.append(f"{place}: the card “{summary}” adds no change.")
            if urgency in ("warning", "critical"):
                found.cautions.append(f"Another card, marked {urgency}: {_reason(card)}")
    for offer in offers:
        actions = _listed(offer.suggestion, "actions", place)
        if not actions:
            found.notes.append(f"{place}: suggestion {offer.name} has no actions, and is left out.")
            continue
        found.about.append(Metadata(reason=_reason(offer.card)))
        uuid = text(offer.suggestion, "uuid")
        found.identifiers.append({"value": uuid} if uuid else None)
        found.changes += (
            _change(action, f"{place}, suggestion {offer.number}, action {number}", offer.name)
            for number, action in enumerate(actions, 1)
        )


def _listed(holder: Resource, key: str, place: str) -> list[Resource]:
    items = holder.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Refused(f'{place}: "{key}" must be a list of objects.')
    return items


def _suggestions(value: Resource, place: str) -> Iterator[tuple[Resource, Resource]]:
    if "actions" in value:
        yield value, {}
    elif "type" in value:
        yield {"actions": [value]}, {}
    for card in (value, *_listed(value, "cards", place)):
        yield from ((each, card) for each in _listed(card, "suggestions", place))
    if automatic := _listed(value, "systemActions", place):
        yield {"label": "System actions", "actions": automatic}, {}


def _reason(card: Resource) -> str:
    source = text(card, "source", "label")
    parts = (text(card, "summary"), text(card, "detail"), source and f"Source: {source}")
    return "\n".join(filter(None, parts))


def _change(action: Resource, place: str, group: str) -> RequestedChange:
    verb, resource = action.get("type"), member(action, "resource")
    url = reference_to(resource) if "id" in resource else ""
    if verb == "delete":
        # Version 1.0 put the reference in `resource`, and some services send a list of one.
        named = action.get("resourceId") or url or action.get("resource")
        url = text(named, 0) if isinstance(named, list) and len(named) == 1 else text(named)
        if not url:
            raise Refused(f'{place}: A delete needs a "resourceId", such as "ServiceRequest/1".')
    elif verb not in ("create", "update"):
        raise Refused(f'{place}: "type" must be create, update or delete.')
    elif not text(resource, "resourceType"):
        raise Refused(f'{place}: This action needs a "resource", with its "resourceType".')
    return RequestedChange(
        place,
        verb,
        "" if verb == "create" else url,
        resource,
        (version_of(resource),),
        intent=text(action, "description"),
        group=group,
    )


def to_suggestion(plan: Plan) -> dict[str, Any]:
    """A plan as a CDS Hooks suggestion. Raises `Refused` if it is blocked, or writes nothing.

    An update holds the whole result, with the `meta.versionId` to check before writing it. A new
    resource gets an id, by which the other actions refer to it.
    """
    if not plan.ok:
        causes = (issue.message for issue in plan.all_issues if issue.is_error)
        raise Refused("\n".join(("This proposal cannot be carried out.", *causes)))
    entries = plan.writes
    if not entries:
        raise Refused("This proposal would change nothing, so there is nothing to suggest.")
    guide, definitions = plan.context
    summarised = with_summaries(plan)
    ids = {e.full_url: e.full_url.removeprefix("urn:uuid:") for e in entries if e.method == "POST"}
    names = {e.full_url: f"{e.type}/{ids[e.full_url]}" for e in entries if e.method == "POST"}
    actions = []
    for entry in entries:
        action: Resource = {
            "type": _ACTIONS[entry.method],
            "description": text_of(summarised["entry"][entry.index], "entry-intent", guide),
        }
        if entry.after is None:
            action["resourceId"] = entry.target
        else:
            result = rewrite_links(entry.after, lambda link, _: names.get(link, link), definitions)
            action["resource"] = result | ({} if entry.target else {"id": ids[entry.full_url]})
        actions.append(action)
    uuid = text(plan.bundle, "identifier", "value").removeprefix("urn:uuid:")
    label = read_metadata(summarised, guide).summary
    return {"label": label, **({"uuid": uuid} if uuid else {}), "actions": actions}
