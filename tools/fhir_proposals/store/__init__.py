"""Talk to a FHIR server: credentials, errors, terminology, and a sandbox to try things on."""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.store.errors import BadResponse as BadResponse
    from fhir_proposals.store.errors import Conflict as Conflict
    from fhir_proposals.store.errors import Forbidden as Forbidden
    from fhir_proposals.store.errors import Gone as Gone
    from fhir_proposals.store.errors import NotFound as NotFound
    from fhir_proposals.store.errors import PartlyApplied as PartlyApplied
    from fhir_proposals.store.errors import Rejected as Rejected
    from fhir_proposals.store.errors import ServerError as ServerError
    from fhir_proposals.store.errors import TooLarge as TooLarge
    from fhir_proposals.store.errors import Unauthorized as Unauthorized
    from fhir_proposals.store.errors import Unavailable as Unavailable
    from fhir_proposals.store.errors import UnknownOutcome as UnknownOutcome
    from fhir_proposals.store.installing import install as install
    from fhir_proposals.store.sandbox import Identity as Identity
    from fhir_proposals.store.sandbox import Sandbox as Sandbox
    from fhir_proposals.store.sandbox import running as running
    from fhir_proposals.store.smart import BackendServices as BackendServices
    from fhir_proposals.store.smart import RefreshToken as RefreshToken
    from fhir_proposals.store.terminology import RemoteTerminology as RemoteTerminology
else:
    __getattr__, __dir__ = lazy_exports(__name__)
