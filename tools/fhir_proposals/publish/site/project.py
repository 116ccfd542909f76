"""Assemble the site's source: mkdocs.yml, and under docs/ the Markdown and every other file."""

import re
from collections.abc import Mapping
from html import escape
from traceback import extract_tb
from typing import Any

import yaml
from jinja2 import Environment, TemplateError

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.xmlio import to_xml
from fhir_proposals.guide import SourceError
from fhir_proposals.publish.archives import files_under, zip_bytes
from fhir_proposals.publish.fsh import to_fsh
from fhir_proposals.publish.includes import example_stem, read_page, stem
from fhir_proposals.publish.site.api import public_api
from fhir_proposals.publish.site.content import SiteContent
from fhir_proposals.publish.site.downloads import downloads
from fhir_proposals.publish.site.markup import expand, templates
from fhir_proposals.publish.site.navigation import navigation
from fhir_proposals.publish.site.testing import testing_files
from fhir_proposals.publish.site.trees import trees
from fhir_proposals.publish.site.try_it import try_it_files

_GENERATED = ("artifacts", "conformance", "examples", "downloads", "changes", "qa", "try-it")


def site_project(content: SiteContent) -> dict[str, bytes]:
    """The files by path."""
    environment = templates(content)
    try:
        texts = _written_pages(content, environment)
        texts |= _generated_pages(content, environment, texts)
        texts |= _resource_pages(content, environment)
        docs = testing_files(content, environment)
    except TemplateError as error:
        # Jinja puts the templates' own lines into the traceback.
        frames = extract_tb(error.__traceback__)
        places = [
            f"{f.filename}:{f.lineno}" for f in frames if f.filename.endswith((".md", ".html"))
        ]
        where = places[-1] if places else content.source / "site/templates"
        raise SourceError(f"{where}: {error}") from None
    texts |= {f"plans/{example_stem(e)}.html": html for e, html in content.plans.items()}
    docs |= {name: text.encode() for name, text in texts.items()}
    docs |= files_under(content.source / "site/assets", "assets/")
    docs |= downloads(content) | try_it_files(content)
    artifacts = [stem(resource) for resource in content.guide.resources]
    names = [f"{name}.{form}" for name in artifacts for form in ("json", "xml")]
    docs["definitions.zip"] = zip_bytes({name: docs[name] for name in names})
    files = {f"docs/{name}": data for name, data in docs.items()}
    # The theme takes a template of this name from `custom_dir` in place of its own.
    files["theme/404.html"] = environment.get_template("404.html").render().encode()
    return files | {"mkdocs.yml": _configuration(content, texts).encode()}


def _written_pages(content: SiteContent, environment: Environment) -> dict[str, str]:
    parts: Any = environment.get_template("includes.html").module
    pages = {}
    for page in content.guide.pages:
        file = content.source / "ig/pages" / f"{page.name}.md"
        if page.name in (*_GENERATED, "suite", "implementations"):
            raise SourceError(f"{file}:1: The build generates a page of this name. Choose another.")
        title, _, body = expand(file, content, environment).partition("\n")
        pages[file.name] = f"{title}\n\n{parts.standing(page.section)}\n\n{body}"
    for file in sorted((content.source / "site/manual").glob("[!.]*.md")):
        pages[f"manual/{file.name}"] = expand(file, content, environment, "../")
    return pages


def _generated_pages(
    content: SiteContent, environment: Environment, written: Mapping[str, str]
) -> dict[str, str]:
    # A requirement's row links to the page that explains it.
    explained = {
        name: page.removesuffix(".md") + ".html"
        for page, text in reversed(list(written.items()))
        for name in re.findall(r'<div class="requirement"><h3 id="([^"]+)"', text)
    }
    pages = {
        f"{name}.md": environment.get_template(f"{name}.md").render(explained=explained)
        for name in _GENERATED
    }
    reference = environment.get_template("reference.md").render(modules=public_api())
    return pages | {"manual/reference.md": reference}


def _resource_pages(content: SiteContent, environment: Environment) -> dict[str, str]:
    """A page for each artifact and valid example, and beside it the resource in each format."""
    files: dict[str, str] = {}

    def add(name: str, resource: Resource, template: str, **values: Any) -> None:
        forms = {"json": dumps(resource, indent=2) + "\n", "xml": to_xml(resource)}
        if resource["resourceType"] != "ImplementationGuide":  # SUSHI makes that one itself.
            forms["fsh"] = to_fsh(resource, content.guide.definitions)
        files.update({f"{name}.{form}": text for form, text in forms.items()})
        if "snapshot" in resource:
            values["trees"] = trees(resource)
            brief = {key: value for key, value in resource.items() if key != "snapshot"}
            forms |= {"json": dumps(brief, indent=2), "xml": to_xml(brief)}
        page = environment.get_template(template)
        files[f"{name}.md"] = page.render(resource=resource, name=name, forms=forms, **values)

    for resource in content.guide.resources:
        add(stem(resource), resource, f"{resource['resourceType']}.md")
    for checked in content.valid_examples:
        add(example_stem(checked.example), checked.resource, "example.md", checked=checked)
    return files


def _configuration(content: SiteContent, pages: Mapping[str, str]) -> str:
    guide = content.guide
    particular = {
        "site_name": guide.title,
        "site_url": guide.canonical + "/",
        "site_description": escape(guide.description),
        "copyright": escape(
            f"{guide.package_id}#{guide.version} ({guide.status}, {guide.date}), for FHIR "
            f"{guide.fhir_version}. Licence: {guide.license}. FHIR® is a registered trademark of "
            "HL7, which does not endorse this guide."
        )
        + (f' <a href="{escape(guide.feedback)}">Give feedback</a>' if guide.feedback else ""),
        "nav": navigation(content, pages),
    }
    shared = read_page(content.source / "site/mkdocs.yml")
    return f"{shared}\n{yaml.safe_dump(particular, sort_keys=False, allow_unicode=True)}"
