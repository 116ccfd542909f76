"""The errors that callers handle. Each message is written for a person and names the cause.

This is the whole tree. Those marked * are also a `ReviewError`, which has the guide's refusal code.

Error
  CannotRun                   there is no answer; a command exits 2
    PolicyError
    SnapshotError
    ServerError               one request failed, and wrote nothing, unless it is an UnknownOutcome
      BadResponse, Conflict, Forbidden, Gone, NotFound, Unauthorized
      Rejected
        TooLarge
      Unavailable
        Unreachable
      UnknownOutcome          a write got no verdict. A review settles that itself if it can
        PartlyApplied
    Interrupted*, NoSuchReview*, NotAPerson*, OtherRules*
    OutcomeUnknown*           it could not: the approval may or may not have been applied
      WriteInDoubt
  Refused                     the answer is no; a command exits 1
    CannotDraft, NotRepresentable, ParseError, PatchError, RuleFailed, SourceError
    BuildError
      NoDifference
    FhirPathError
      FhirPathLimitError, FhirPathSyntaxError, FhirPathTypeError, FhirPathUnavailable
    PatternError
      PatternLimitError
    StoreError                the in-memory store's, which become a sandbox's HTTP statuses
      UnsupportedSearch
    NotAllowed*, StaleView*, Unconfirmed*, UnsafeServer*
    Blocked*
      Invalid
    WrongState*
      Moved
"""

from typing import Any


class Error(Exception):
    """The base of every error that this library raises on purpose."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The default calls the class with `args`, which is not what most subclasses take.
        return Exception.__new__, (type(self), *self.args), vars(self)


class CannotRun(Error):
    """The work could not be done: a missing file, a bad option, a server that is down."""


class Refused(Error):
    """The work was done, and the answer is no: invalid, in conflict, or denied."""


class ParseError(Refused):
    """Content is not well-formed JSON or XML, or is past a limit."""

    def __init__(self, rule: str, message: str, line: int = 0, column: int = 0, hint: str = ""):
        super().__init__(rule, message, line, column, hint)
        self.rule = rule
        self.message = message
        self.line = line
        self.column = column
        self.hint = hint

    def __str__(self) -> str:
        where = f"line {self.line}, column {self.column}: " if self.line else ""
        return f"{where}{self.message} {self.hint}".rstrip()
