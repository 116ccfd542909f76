"""The conformance kit on the site: the suite to download, and the matrix of real reports."""

from collections.abc import Mapping
from typing import NamedTuple

from jinja2 import Environment

from fhir_proposals.conformance.coverage import HOST_ACTORS, coverage, host_shalls
from fhir_proposals.conformance.report import Check, Report, published_reports
from fhir_proposals.conformance.suite import suite_files
from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.publish.archives import zip_bytes
from fhir_proposals.publish.site.content import SiteContent


class Matrix(NamedTuple):
    """The reports of one suite, side by side."""

    reports: dict[str, Report]
    """By file name."""
    rows: dict[str, list[list[Check]]]
    """For each live check or kind of case, what each report holds of it."""


def testing_files(content: SiteContent, templates: Environment) -> dict[str, bytes]:
    """The two pages and their downloads. Raises `Refused` if a requirement is not covered."""
    suite, reports = suite_files(content.guide, content.source), published_reports()
    of_hosts = coverage(content.guide, content.source, HOST_ACTORS)
    for_authors = {
        name
        for name, ways in of_hosts.items()
        if content.guide.requirements[name].sentence not in ways.attested
    }
    texts = {
        "suite.md": templates.get_template("suite.md").render(
            kinds=[loads(data) for name, data in suite.items() if name.startswith("cases/")],
            coverage=loads(suite["requirements.json"])["requirements"],
            host_shalls=host_shalls(content.guide, of_hosts),
            for_authors=for_authors,
        ),
        "implementations.md": templates.get_template("implementations.md").render(
            matrices=matrices(reports)
        ),
        **{f"reports/{name}": report.json() for name, report in reports.items()},
    }
    return {
        **{name: text.encode() for name, text in texts.items()},
        **{f"suite/{name}": data for name, data in suite.items() if name.endswith(".json")},
        "conformance-suite.zip": zip_bytes(suite),
    }


def matrices(reports: Mapping[str, Report]) -> dict[str, Matrix]:
    """A matrix for each suite that has a report."""
    by_suite: dict[str, Matrix] = {}
    for name, report in reports.items():
        by_suite.setdefault(report.suite, Matrix({}, {})).reports[name] = report
    for own, rows in by_suite.values():
        for column, report in enumerate(own.values()):
            for check in report.checks:
                group = check.id.partition("/")[0]
                rows.setdefault(group, [[] for _ in own])[column].append(check)
    return by_suite
