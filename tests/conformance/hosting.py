"""The reference host in a thread, as it is or with a fault between it and its Store."""

import socket
import time
from contextlib import ExitStack, contextmanager

import httpx

from fhir_proposals.host import review_app
from fhir_proposals.review import Host
from fhir_proposals.store.client import FhirClient
from tests.conftest import ROOT
from tests.host.processes import in_a_thread

POLICY = ROOT / "examples/policies/conformance.yaml"
PINS = ("update", "delete")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Tampering(httpx.HTTPTransport):
    """Hands each request to `tamper`, with the way to send it."""

    def __init__(self, tamper):
        super().__init__()
        self.tamper = tamper

    def handle_request(self, request):
        return self.tamper(request, super().handle_request)


def briefly(seconds):
    """Only the one second that the suite's Retry-After asks for has to be real."""
    time.sleep(seconds if seconds == 1 else seconds / 20)


@contextmanager
def reference_host(
    store_url, chart_url="", *, tamper=None, wrap=lambda app: app, policy=POLICY, **chart
):
    """Gives its base URL. `wrap` puts something round the ASGI application."""
    with ExitStack() as stack:

        def connect(url):
            transport = Tampering(tamper) if tamper else None
            return stack.enter_context(FhirClient(url, transport=transport, sleep=briefly))

        if chart_url:
            chart = {"chart_server": connect(chart_url), "chart_pins": PINS, **chart}
        host = Host(connect(store_url), policy, sleep=briefly, **chart)
        yield f"{stack.enter_context(in_a_thread(lambda _: wrap(review_app(host))))}/fhir"
