"""Check every link, anchor and loaded file of the rendered site."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

# The pages are machine-written, so a pattern reads them, many times faster than a parser would.
_TAG = re.compile(r"""<(\w+)\s[^<>]*?\b(href|src)=(["'])(.*?)\3""")
_ID = re.compile(r'<\w+\s(?:[^<>]*?\s)?id="([^"]*)"')


class BrokenLink(NamedTuple):
    """A link that leads nowhere."""

    page: str
    target: str
    reason: str


def broken_links(site: Path, canonical: str, also: Iterable[str] = ()) -> list[BrokenLink]:
    """The faults of a site to be published at `canonical`. `also` are URLs that must resolve."""
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    pages = {
        name: (site / name).read_text(encoding="utf-8")
        for name in sorted(files)
        if name.endswith(".html")
    }
    anchors = {name: set(map(unescape, _ID.findall(html))) for name, html in pages.items()}

    def fault(folder: str, page: str, target: str) -> str:
        if target == canonical or target.startswith(canonical + "/"):
            folder, target = "", "." + target.removeprefix(canonical)
        url = urlsplit(target)
        if url.scheme or url.netloc:
            return ""
        if url.path.startswith("/"):
            return "it starts at the host, so it breaks under a sub-path"
        path = posixpath.normpath(posixpath.join(folder, unquote(url.path))) if url.path else page
        if path not in files:
            path = posixpath.normpath(f"{path}/index.html")
        if path not in files:
            return "there is no such page or file"
        if url.fragment and path in anchors and unquote(url.fragment) not in anchors[path]:
            return f"{path} has no such anchor"
        return ""

    def faults() -> Iterator[BrokenLink]:
        for page, html in pages.items():
            links = {(tag, unescape(target)) for tag, _, _, target in _TAG.findall(html)}
            for tag, target in sorted(links):
                if reason := fault(posixpath.dirname(page), page, target):
                    yield BrokenLink(page, target, reason)
                elif tag != "a" and urlsplit(target).netloc and not target.startswith(canonical):
                    yield BrokenLink(page, target, "the site loads nothing from other hosts")
        for target in also:
            if reason := fault("", "", target):
                yield BrokenLink("A validator message", target, reason)

    return list(faults())
