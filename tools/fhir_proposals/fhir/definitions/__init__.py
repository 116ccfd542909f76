"""What R4 and loaded guides define: types, profiles, terminology and search parameters."""

from fhir_proposals.fhir.definitions.registry import Definitions, core
from fhir_proposals.fhir.definitions.types import CORE_BASE, Child, Type, type_name

__all__ = ["CORE_BASE", "Child", "Definitions", "Type", "core", "type_name"]
