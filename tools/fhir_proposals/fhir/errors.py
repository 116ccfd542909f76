"""The errors that callers handle. Each message is written for a person and names the cause."""


class Error(Exception):
    """The base of every error that this library raises on purpose."""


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
