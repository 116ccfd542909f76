"""What a reviewer sees: one view of a plan, and its renderings."""

from fhir_proposals.proposal.view.build import build_view
from fhir_proposals.proposal.view.data import render_json
from fhir_proposals.proposal.view.model import EntryView, Renderer, Summariser, View
from fhir_proposals.proposal.view.page import render_html
from fhir_proposals.proposal.view.revision import describe_changes, describe_revision
from fhir_proposals.proposal.view.summaries import with_summaries
from fhir_proposals.proposal.view.terminal import render_text

__all__ = [
    "EntryView",
    "Renderer",
    "Summariser",
    "View",
    "build_view",
    "describe_changes",
    "describe_revision",
    "render_html",
    "render_json",
    "render_text",
    "with_summaries",
]
