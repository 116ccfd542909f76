"""Run `watch` beside a test, against a server that is reached over HTTP."""

import queue
import threading
from contextlib import contextmanager

from fhir_proposals.review import watch


@contextmanager
def watching(host, **options):
    """Gives a function that waits until the watcher has said or reported something that matches."""
    heard, stop = queue.Queue(), threading.Event()

    def run():
        try:
            watch(host, heard.put, say=heard.put, stop=stop, **options)
        except BaseException as error:
            heard.put(error)

    def wait_for(matches):
        while not matches(event := heard.get(timeout=60)):
            if isinstance(event, BaseException):
                raise event
        return event

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield wait_for
    finally:
        stop.set()
        thread.join()


def flags_a_new_allergy(ward, how, host=None, **options):
    task, subscriptions = ward.submit(), len(ward.client.search("Subscription"))
    # With Subscriptions the next poll is the next full sweep, so only a notification can tell.
    with watching(
        host or ward.host, interval=0.1, debounce=0.05, full_every=3600, **options
    ) as wait_for:
        wait_for(lambda event: how in str(event))
        ward.add_allergy()
        swept = wait_for(lambda event: getattr(event, "reference", None) == task)
        assert (swept.action, swept.detail) == ("flagged", "grounds")
    assert len(ward.client.search("Subscription")) == subscriptions
