"""Serve a built site on loopback, and rebuild it when its source changes."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer

from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.fhir.limits import MAX_BYTES
from fhir_proposals.publish.build import Built
from fhir_proposals.publish.site.try_it import PREVIEW_FLAG
from fhir_proposals.publish.source import SOURCE_FOLDERS


class PreviewServer(LiveReloadServer):
    """Serves a build, and runs the checks of its try-it page, which then needs no Pyodide."""

    def __init__(
        self, built: Built, rebuild: Callable[[], Built], port: int, say: Callable[[str], None]
    ) -> None:
        def attempt() -> None:
            try:
                self.built = rebuild()
            except Error as error:
                say(f"error: {error}\nStill serving the last good build.")

        super().__init__(attempt, "127.0.0.1", port, str(built.out))
        self.built, self._say = built, say

    def server_activate(self) -> None:
        super().server_activate()
        self._say(f"Serving http://127.0.0.1:{self.server_port}/ and rebuilding on change")

    def serve_request(
        self, environ: WSGIEnvironment, start_response: StartResponse
    ) -> Iterable[bytes]:
        if environ["PATH_INFO"] == f"/{PREVIEW_FLAG}":
            status, body = HTTPStatus.OK, "true"
        elif (environ["REQUEST_METHOD"], environ["PATH_INFO"]) == ("POST", "/try-it/check"):
            status, body = self._check(environ)
        else:
            return super().serve_request(environ, start_response)
        headers = [("Content-Type", "application/json"), ("Cache-Control", "no-store")]
        start_response(f"{status.value} {status.phrase}", headers)
        return [body.encode()]

    def _check(self, environ: WSGIEnvironment) -> tuple[HTTPStatus, str]:
        # Any page in the browser can post to loopback. A tunnel may change the port.
        host, length = environ.get("HTTP_HOST", ""), environ.get("CONTENT_LENGTH", "")
        is_local = host.partition(":")[0] in ("127.0.0.1", "localhost")
        if not is_local or environ.get("HTTP_ORIGIN") != f"http://{host}":
            return HTTPStatus.FORBIDDEN, "null"
        if not length.isdecimal():
            return HTTPStatus.LENGTH_REQUIRED, "null"
        if int(length) > MAX_BYTES:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "null"
        return HTTPStatus.OK, self.built.workbench.judge(environ["wsgi.input"].read(int(length)))


def preview(
    built: Built,
    source: Path,
    rebuild: Callable[[], Built],
    *,
    port: int,
    say: Callable[[str], None],
) -> None:
    """Run until interrupted. Open pages reload, and a failed rebuild leaves the last site up."""
    server = PreviewServer(built, rebuild, port, say)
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
