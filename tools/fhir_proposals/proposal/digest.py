"""The digests that bind a decision to a proposal's content, and to its plan."""

from hashlib import sha256
from typing import Any

from fhir_proposals.fhir.jsonio import Resource, as_resource, dumps
from fhir_proposals.fhir.lookup import member, objects, text

PREFIX = "sha256-v2:"
FIRST_PREFIX = "sha256:"
"""That of version 0.1, whose digests are still stored, and from which identifiers are derived."""

# What each prefix keeps of `meta`. These are listed, rather than those that a server sets, because
# some servers add members of their own.
_AUTHORED_META = {
    PREFIX: ("extension", "profile", "_profile"),
    FIRST_PREFIX: ("extension", "profile", "_profile", "security", "tag"),
}

SIDES = {
    "create": ("after",),
    "update": ("before", "after"),
    "rebase": ("before", "after"),
    "delete": ("before",),
    "unchanged": ("before",),
    "exists": ("before",),
}
"""The resources that a plan gives for an entry, by its outcome. Other outcomes have none."""


def canonical_form(bundle: Any, prefix: str = PREFIX) -> bytes:
    """The bytes that are hashed: the proposal without what a server assigns, written one way.

    Keys are sorted by code point, there is no white space, and numbers stay as they were written.
    """
    content = _with_only(as_resource(bundle), _AUTHORED_META[prefix])
    content.pop("id", None)
    content.pop("_id", None)
    return dumps(content, sort_keys=True).encode()


def digest(bundle: Any, prefix: str = PREFIX) -> str:
    """A proposal's digest: `sha256-v2:` and the hash of its canonical form, in hexadecimal."""
    return prefix + sha256(canonical_form(bundle, prefix)).hexdigest()


def has_digest(bundle: Any, recorded: str) -> bool:
    """Whether a stored digest, from this version or an earlier one, is that of a proposal."""
    prefix = recorded[: recorded.find(":") + 1]
    return prefix in _AUTHORED_META and digest(bundle, prefix) == recorded


def derived_identifier(bundle: Any) -> str:
    """The value of the identifier that a proposal gets if it is submitted without one."""
    return digest(bundle, FIRST_PREFIX).removeprefix(FIRST_PREFIX)


def plan_canonical_form(plan: Resource) -> bytes:
    """The bytes that are hashed of a ChangeProposalPlan. None of a host's own words is in them."""
    parameters = objects(plan, "parameter")
    stated = (text(p, "valueString") for p in parameters if p.get("name") == "proposal-digest")
    entries = [_entry_content(p) for p in parameters if p.get("name") == "entry"]
    return dumps({"proposal": next(stated, ""), "entries": entries}, sort_keys=True).encode()


def plan_digest(plan: Resource) -> str:
    """The digest of a ChangeProposalPlan, which is the same on every host."""
    return "plan-sha256:" + sha256(plan_canonical_form(plan)).hexdigest()


def _entry_content(entry: Resource) -> Resource:
    parts = {text(part, "name"): part for part in objects(entry, "part")}
    outcome = text(parts, "outcome", "valueCode")
    # A new tag alone turns an update into a rebase, and must not void an approval.
    content: Resource = {"outcome": "update" if outcome == "rebase" else outcome}
    for side in SIDES.get(outcome, ()):
        content[side] = _with_only(member(parts.get(side), "resource"), ("security",))
    return content


def _with_only(resource: Resource, meta_keys: tuple[str, ...]) -> Resource:
    """A shallow copy whose `meta` has only these members, and is gone if that leaves none."""
    content = dict(resource)
    if isinstance(meta := content.get("meta"), dict):
        content["meta"] = {key: meta[key] for key in meta_keys if key in meta}
        if not content["meta"]:
            del content["meta"]
    return content
