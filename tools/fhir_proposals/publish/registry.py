"""What lets other tools find a release: package-list.json, the feed, and canonical redirects."""

from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import Guide

_RELEASE_STATUS = {"draft": "draft", "active": "release", "retired": "withdrawn"}


def published_at(guide: Guide) -> datetime:
    """The one time that a build may mention: the start of the guide's date."""
    return datetime.fromisoformat(guide.date).replace(tzinfo=UTC)


def package_list(guide: Guide) -> str:
    """`package-list.json`."""
    release = {
        "version": guide.version,
        "path": guide.canonical,
        "status": _RELEASE_STATUS[guide.status],
        "sequence": f"Release {guide.version.partition('.')[0]}",
        "fhirversion": guide.fhir_version,
        "date": guide.date,
        "desc": guide.release_note,
        "changes": "changes.html",
        "current": True,
    }
    listing = {
        "package-id": guide.package_id,
        "title": guide.title,
        "canonical": guide.canonical,
        "introduction": guide.description,
        "list": [release],
    }
    return dumps(listing, indent=2) + "\n"


def package_feed(guide: Guide) -> str:
    """`package-feed.xml`, which FHIR's package registries crawl."""

    def add(parent: Element, texts: dict[str, str]) -> None:
        for tag, text in texts.items():
            SubElement(parent, tag).text = text

    date, package = format_datetime(published_at(guide), True), f"{guide.canonical}/package.tgz"
    namespaces = {
        "xmlns:dc": "http://purl.org/dc/elements/1.1/",
        "xmlns:fhir": "http://hl7.org/fhir/feed",
    }
    feed = Element("rss", {"version": "2.0", **namespaces})
    channel = SubElement(feed, "channel")
    about = {"description": guide.description, "pubDate": date}
    add(channel, {"title": guide.title, "link": f"{guide.canonical}/package-feed.xml", **about})
    item = SubElement(channel, "item")
    add(item, {"title": f"{guide.package_id}#{guide.version}", "link": package, **about})
    # A crawler skips a guid that it has seen, and the package's address never changes.
    SubElement(item, "guid", isPermaLink="false").text = f"{package}#{guide.version}"
    add(
        item, {"dc:creator": guide.publisher, "fhir:version": guide.fhir_version, "fhir:kind": "IG"}
    )
    indent(feed)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(feed, "unicode")}\n'


def redirects(guide: Guide) -> dict[str, str]:
    """A page at the path of each canonical URL, since a static host cannot redirect."""
    pages = {}
    for resource in guide.resources:
        target = quote(f"../../{resource['resourceType']}-{resource['id']}.html")
        title = escape(resource["title"])
        pages[f"{resource['url'].removeprefix(guide.canonical + '/')}/index.html"] = (
            f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
            # A refresh alone would drop the fragment.
            f'<script>location.replace("{target}" + location.hash)</script>\n'
            f'<noscript><meta http-equiv="refresh" content="0; url={target}"></noscript>\n'
            f'<p><a href="{target}">{title}</a></p></html>\n'
        )
    return pages
