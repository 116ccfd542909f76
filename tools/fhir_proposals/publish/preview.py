"""Serve a built site on loopback, and rebuild it when its source changes."""

from collections.abc import Callable
from pathlib import Path

from mkdocs.livereload import LiveReloadServer

from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.publish.source import SOURCE_FOLDERS


def preview(
    out: Path, source: Path, rebuild: Callable[[], None], *, port: int, say: Callable[[str], None]
) -> None:
    """Run until interrupted. Open pages reload, and a failed rebuild leaves the last site up."""

    def attempt() -> None:
        try:
            rebuild()
        except Error as error:
            say(f"error: {error}\nStill serving the last good build.")

    class Server(LiveReloadServer):
        def server_activate(self) -> None:
            super().server_activate()
            say(f"Serving http://127.0.0.1:{self.server_port}/ and watching {source}")

    server = Server(attempt, "127.0.0.1", port, str(out))
    for folder in SOURCE_FOLDERS:
        server.watch(str(source / folder))
    try:
        server.serve()  # type: ignore[no-untyped-call]
    except KeyboardInterrupt:
        pass
    except OSError as error:
        raise CannotRun(f"Cannot serve on port {port}: {error.strerror}. Try --port.") from None
    finally:
        server.shutdown()
