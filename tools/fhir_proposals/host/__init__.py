"""The reference Review host: the guide's operations and pages for reviewers, as an ASGI app.

Every rule is in `review`. This package finds out who is calling, and translates.
"""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.host.app import review_app as review_app
    from fhir_proposals.host.sign_in.launch import SignIn as SignIn
else:
    __getattr__, __dir__ = lazy_exports(__name__)
