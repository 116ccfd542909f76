"""Test a Review host from outside: through its operations, and the Store that it is pointed at."""

from fhir_proposals.conformance.host.starting import host_command
from fhir_proposals.conformance.host.suite import CRITERIA, check_host

__all__ = ["CRITERIA", "check_host", "host_command"]
