"""Policy: what may be proposed, and what reviewing it takes. It can only deny."""

from fhir_proposals.proposal.policy.demands import Demands
from fhir_proposals.proposal.policy.judge import is_pinned
from fhir_proposals.proposal.policy.loader import (
    STARTER,
    PolicyError,
    load_policy,
    open_policy,
    parse_policy,
    starter_policy,
)
from fhir_proposals.proposal.policy.model import Policy
from fhir_proposals.proposal.policy.staleness import binding_content

__all__ = [
    "STARTER",
    "Demands",
    "Policy",
    "PolicyError",
    "binding_content",
    "is_pinned",
    "load_policy",
    "open_policy",
    "parse_policy",
    "starter_policy",
]
