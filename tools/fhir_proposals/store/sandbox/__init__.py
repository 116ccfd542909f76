"""A small, honest FHIR server for trying the guide. It keeps nothing, and is not for production."""

from fhir_proposals.store.sandbox.access import Identity, load_tokens
from fhir_proposals.store.sandbox.routes import Sandbox, open_sandbox
from fhir_proposals.store.sandbox.server import running, serve

__all__ = ["Identity", "Sandbox", "load_tokens", "open_sandbox", "running", "serve"]
