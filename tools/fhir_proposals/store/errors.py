"""How a call to a FHIR server fails. The class says whether anything can have been written."""

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource


class ServerError(CannotRun):
    """A call failed. Unless this is an `UnknownOutcome`, it changed nothing."""

    def __init__(
        self,
        message: str,
        status: int | None = None,
        outcome: Resource | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.outcome = outcome
        """The server's OperationOutcome, if it sent one."""
        self.retry_after = retry_after
        """The seconds that the server asked us to wait."""

    @property
    def unsupported(self) -> bool:
        """Whether the server has no such interaction, as opposed to refusing this use of it."""
        return self.status in (404, 405, 501) and not isinstance(self, PartlyApplied)

    @property
    def unanswered(self) -> bool:
        """Whether nothing came back at all."""
        return self.status is None and isinstance(self, Unavailable | UnknownOutcome)


class Unauthorized(ServerError):
    """401: the token is missing, wrong or expired."""


class Forbidden(ServerError):
    """403: the token does not allow this."""


class NotFound(ServerError):
    """404."""


class Gone(ServerError):
    """410: it was deleted."""


class Conflict(ServerError):
    """409 or 412: a pin is stale, or a condition does not hold."""


class Rejected(ServerError):
    """The server understood the request, and will not carry it out."""


class TooLarge(Rejected):
    """413, from the server or from a gateway before it. Sending it again cannot help."""


class Unavailable(ServerError):
    """A fault that may pass, and that wrote nothing. The same request can be sent again."""


class Unreachable(Unavailable):
    """No connection could be made, or no token could be had. So nothing was sent."""


class BadResponse(ServerError):
    """What came back is not what a FHIR server answers."""


class UnknownOutcome(ServerError):
    """A write was sent and no verdict came back. Look at the server before trying again."""


class PartlyApplied(UnknownOutcome):
    """The server accepted a transaction and failed one of its entries, so it is not atomic."""

    def __init__(self, message: str, status: int, outcome: Resource | None, response: Resource):
        super().__init__(message, status, outcome)
        self.response = response
        """The transaction-response."""
