"""A versioned FHIR store in memory: under folder charts, the dry run and the sandbox."""

from fhir_proposals.fhir.memory.entries import json_patch_binary
from fhir_proposals.fhir.memory.messages import Guard, Request, Response, StoreError
from fhir_proposals.fhir.memory.store import MemoryStore

__all__ = ["Guard", "MemoryStore", "Request", "Response", "StoreError", "json_patch_binary"]
