"""What a reader sees of a write, less the hash and the flags, which would give it away."""

import re
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.changes import compare
from fhir_proposals.proposal.view import build_view, render_html, render_text
from tests.proposal.clinic import lab, planned, post, titrate


class _Text(HTMLParser):
    def __init__(self):
        super().__init__()
        self.parts, self.folded = [], 0

    def handle_starttag(self, tag, attrs):
        self.folded += tag in ("style", "details")

    def handle_endtag(self, tag):
        self.folded -= tag in ("style", "details")

    def handle_data(self, data):
        if not self.folded:
            self.parts.append(data)


def page_text(html):
    parser = _Text()
    parser.feed(html)
    return " ".join(parser.parts)


@cache
def _templates():
    return planned(post(lab())), planned(titrate())


def seen(before, after):
    """The terminal's and the page's text for a create or an update, with spacing made uniform."""
    template = _templates()[before is not None]
    entry = replace(
        template.entries[0],
        type=after["resourceType"],
        pinned=before,
        before=before,
        proposed=after,
        after=after,
        changes=compare(before, after, core()),
    )
    view = build_view(replace(template, entries=(entry,)))
    view = replace(view, entries=(replace(view.entries[0], flags=(), notes=()),))
    texts = render_text(view), page_text(render_html(view))
    return [re.sub(r"\s+", " ", text.replace(view.hash, "")) for text in texts]


def assert_reads_differently(before, one, other):
    if len({re.sub(r'("period": ?\d+)\.0\b', r"\1", dumps(each)) for each in (one, other)}) == 1:
        return  # A period of 1.0 is worded as a period of 1.
    for first, second in zip(seen(before, one), seen(before, other), strict=True):
        assert first != second
