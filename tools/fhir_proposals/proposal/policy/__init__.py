"""Policy: what may be proposed, and what reviewing it takes. It can only deny."""

from fhir_proposals.proposal.policy.loader import (
    STARTER,
    PolicyError,
    load_policy,
    open_policy,
    parse_policy,
)
from fhir_proposals.proposal.policy.model import Policy

__all__ = ["STARTER", "Policy", "PolicyError", "load_policy", "open_policy", "parse_policy"]
