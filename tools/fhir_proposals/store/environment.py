"""Read a server's credentials from environment variables, as every command does."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.documents import read_bytes
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import decode
from fhir_proposals.store.credentials import Credential, parse_headers

_WAYS = ("TOKEN", "TOKEN_FILE", "CLIENT_KEY_FILE", "REFRESH_TOKEN_FILE")


def access_in(environment: Mapping[str, str], prefix: str, base_url: str) -> dict[str, Any]:
    """A client's `token`, `headers` and `allow_http`, from the variables with a prefix."""
    given = {
        name.removeprefix(prefix): value
        for name, value in environment.items()
        if name.startswith(prefix) and value
    }
    return {
        "token": _credential(given, prefix, base_url),
        "headers": parse_headers(given.get("HEADERS", "").splitlines()),
        "allow_http": environment.get("FHIR_ALLOW_HTTP") == "1",
    }


def _credential(given: Mapping[str, str], prefix: str, base_url: str) -> Credential:
    match [way for way in _WAYS if way in given]:
        case []:
            if "CLIENT_ID" in given:
                needed = f"{prefix}CLIENT_KEY_FILE or {prefix}REFRESH_TOKEN_FILE"
                raise CannotRun(f"{prefix}CLIENT_ID needs {needed}.")
            return None
        case ["TOKEN"]:
            return given["TOKEN"]
        case ["TOKEN_FILE"]:
            return partial(_token_in, given["TOKEN_FILE"])
        case [way]:
            if "CLIENT_ID" not in given:
                raise CannotRun(f"{prefix}{way} needs {prefix}CLIENT_ID.")
            return _smart(given, base_url)
        case ways:
            raise CannotRun(f"Set only one of {' and '.join(prefix + way for way in ways)}.")


def _smart(given: Mapping[str, str], base_url: str) -> Credential:
    # Imported here, since cryptography takes longer to load than most commands take.
    from fhir_proposals.store import smart

    client_id, token_url = given["CLIENT_ID"], given.get("TOKEN_URL")
    if file := given.get("REFRESH_TOKEN_FILE"):
        return smart.RefreshToken(
            base_url,
            client_id,
            partial(_token_in, file),
            client_secret=given.get("CLIENT_SECRET"),
            save=partial(_replace, file),
            lock=partial(_locked, file),
            token_url=token_url,
        )
    return smart.BackendServices(
        base_url,
        client_id,
        given["CLIENT_KEY_FILE"],
        key_id=given.get("CLIENT_KEY_ID"),
        scope=given.get("SCOPE", smart.EVERYTHING),
        token_url=token_url,
    )


def _token_in(file: str) -> str:
    return decode(read_bytes(file)).strip()


@contextmanager
def _locked(file: str) -> Iterator[None]:
    """Keep other processes from spending the same token. A server may revoke a sign-in for that."""
    with ExitStack() as stack:
        # Windows has no flock, and in a folder that cannot be written no token is replaced.
        with suppress(ImportError, OSError):
            import fcntl

            # The token's own file is replaced, and its lock would go with it.
            beside = Path(f"{Path(file).resolve()}.lock")
            fcntl.flock(stack.enter_context(beside.open("a")), fcntl.LOCK_EX)
        yield


def _replace(file: str, token: str) -> None:
    """The old token is spent, so the file changes in one step. Only its owner can read it."""
    path = Path(file).resolve()
    try:
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as fresh:
            fresh.write(f"{token}\n")
        Path(fresh.name).replace(path)
    except OSError as error:
        raise CannotRun(f"Cannot keep the new refresh token in {file}: {error.strerror}.") from None
