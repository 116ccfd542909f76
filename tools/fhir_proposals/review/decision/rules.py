"""The rules of a review. They travel on its Task, and a host may add to them but not drop any."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, objects, text
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.model import EntryPlan, Plan
from fhir_proposals.proposal.planner import plan as plan_proposal
from fhir_proposals.proposal.policy import Policy, PolicyError, open_policy, parse_policy
from fhir_proposals.proposal.policy.demands import TIERS, Demands
from fhir_proposals.proposal.policy.judge import is_pinned
from fhir_proposals.proposal.validation.recognise import CORE, profile_url
from fhir_proposals.review.errors import OtherRules
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact, qualification_name, value_in
from fhir_proposals.review.records.fingerprints import EVIDENCE
from fhir_proposals.review.records.projection import task_input, type_of
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import check_same_server

_SOURCE_TYPE = "application/vnd.fhir-proposals.policy+yaml"


class ReviewRules(NamedTuple):
    """The policy that a proposal is planned under, and the profiles that its results must meet."""

    policy: Policy
    profiles: tuple[str, ...]
    searches: tuple[str, ...] = ()
    """What the Task lists to be watched, whichever host's policy asked for it."""

    def plan(self, host: Host, bundle: Resource, chart: Chart) -> Plan:
        """Plan a proposal under these rules."""
        return plan_proposal(
            bundle,
            chart,
            self.policy,
            profiles=self.profiles,
            definitions=host.definitions,
            terminology=host.terminology,
            guide=host.guide,
        )


def rules_for(host: Host, task: ReviewTask | None = None) -> ReviewRules:
    """The host's own rules, and all that a Task records. Raises if the host cannot meet those."""
    policy, profiles = open_policy(host.policy), host.profiles
    if task is None:
        return ReviewRules(policy, profiles)
    check_same_server(host, task)
    _check_same_policy(host, task)
    for attachment in task.inputs("policy-source"):
        if text(attachment, "contentType") == _SOURCE_TYPE:
            earlier = _parsed(text(attachment, "data"), text(attachment, "title"))
            policy = policy.held_to(earlier) if earlier else policy
    if policy.terminology and host.terminology is None:
        # Whoever can write a Task could put any URL on it, so the host never calls that one.
        raise OtherRules(
            f"{task.reference} was submitted under a policy that has a terminology server check "
            "its codes, and this revision names none. Name one, or withdraw it and submit it again."
        )
    for item in objects(task.resource, "input"):
        code = type_of(item, host.guide.system("task-input"))
        if code.startswith("required-") and code not in host.guide.codes("task-input"):
            message = f"{task.reference} has the demand {code}, which this release does not know."
            raise OtherRules(message, refusal="unsupported")
        demands = _demands(code, value_in(item), host.guide)
        pin = code == "required-pin" and value_in(item) is True
        if demands or pin:
            scope = map(str, extension_values(item, host.guide.url("demand-scope")))
            policy = policy.at_least(demands or Demands(), scope, pin=pin)
    required = [str(url) for url in task.inputs("required-profile")]
    for url in required:
        if host.definitions.resource("StructureDefinition", url) is None:
            raise OtherRules(
                f"{task.reference} was submitted under the profile {url}, which is not loaded "
                "now. Review it with that profile."
            )
    searches = tuple(source for source in task.grounds or () if source != EVIDENCE)
    return ReviewRules(policy, tuple(dict.fromkeys((*profiles, *required))), searches)


def with_rules(host: Host, task: ReviewTask, plan: Plan) -> ReviewTask:
    """A Task that also records the host's policy and profiles, and what they ask of this plan."""
    guide = host.guide
    added = [
        task_input("required-profile", _with_version(host, name), guide)
        for name in host.profiles
        if name != CORE
    ]
    if host.policy is not None:
        task = task.with_inputs({"policy": [host.policy.canonical]})
        data = b64encode(host.policy.source.encode()).decode()
        source = compact({"contentType": _SOURCE_TYPE, "data": data, "title": host.policy.name})
        added += [task_input("policy-source", source, guide)] if data else []
    scopes: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    values = {}
    for entry in plan.entries:
        for code, value in _asked_of(entry, plan):
            values[code, str(value)] = value
            scopes[code, str(value)][text(entry.entry, "request", "url")] = None
    for key, urls in scopes.items():
        scope = [{"url": guide.url("demand-scope"), "valueString": url} for url in urls if url]
        added.append(compact({"extension": scope, **task_input(key[0], values[key], guide)}))
    held = objects(task.resource, "input")
    return task.with_elements(input=held + [item for item in added if item not in held])


def _with_version(host: Host, profile: str) -> str:
    """A profile's canonical with its version, since another version may ask less."""
    url = profile_url(profile, host.definitions)
    version = text(host.definitions.resource("StructureDefinition", url), "version")
    return f"{url}|{version}" if version and "|" not in url else url


def _check_same_policy(host: Host, task: ReviewTask) -> None:
    recorded = task.input("policy")
    if not recorded or (host.policy and host.policy.is_known_as(str(recorded))):
        return
    name = text(task.inputs("policy-source"), 0, "title")
    if not name or "://" in str(recorded):
        name = str(recorded).partition("|")[0]
    given = f'"{host.policy.name}" is another' if host.policy else "none was given now"
    raise OtherRules(
        f'{task.reference} was submitted under the policy "{name}", and {given}. Review it '
        "under that policy, or withdraw it and submit it again."
    )


@lru_cache(maxsize=32)
def _parsed(data: str, name: str) -> Policy | None:
    """None for one that this release cannot read. The Task's own demands still apply then."""
    with suppress(PolicyError, ParseError, ValueError):
        return parse_policy(b64decode(data), name or "policy")
    return None


def _demands(code: str, value: Any, guide: Guide) -> Demands | None:
    if code == "required-risk-tier":
        tier = text(value, "code")
        return Demands(tier if tier in TIERS else TIERS[-1])
    if code == "required-reviewers" and type(value) is int:
        return Demands(reviewers=value)
    if code == "required-qualification":
        return Demands(qualifications=(qualification_name(value, guide),))
    return Demands(independent=True) if code == "required-non-editor" and value is True else None


def _asked_of(entry: EntryPlan, plan: Plan) -> Iterator[tuple[str, Any]]:
    guide, definitions = plan.context
    demands = entry.demands
    if demands.risk != TIERS[0]:
        yield "required-risk-tier", guide.coding("risk-tier", demands.risk)
    if demands.reviewers > 1:
        yield "required-reviewers", demands.reviewers
    for name in demands.qualifications:
        yield "required-qualification", guide.qualification(name)
    if demands.independent:
        yield "required-non-editor", True
    if (
        entry.basis
        and entry.proposed
        and is_pinned(plan.policy, entry.basis, entry.proposed, definitions)
    ):
        yield "required-pin", True
