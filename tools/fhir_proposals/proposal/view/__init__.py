"""What a reviewer sees: one view of a plan, and its renderings."""

from fhir_proposals.proposal.view.build import build_view
from fhir_proposals.proposal.view.data import render_json
from fhir_proposals.proposal.view.model import EntryView, View
from fhir_proposals.proposal.view.page import render_fragment, render_html, stylesheet
from fhir_proposals.proposal.view.revision import describe_revision
from fhir_proposals.proposal.view.standing import DecisionLine, Revision, Standing
from fhir_proposals.proposal.view.summaries import with_summaries
from fhir_proposals.proposal.view.terminal import render_text
from fhir_proposals.proposal.view.titles import patient_name

__all__ = [
    "DecisionLine",
    "EntryView",
    "Revision",
    "Standing",
    "View",
    "build_view",
    "describe_revision",
    "patient_name",
    "render_fragment",
    "render_html",
    "render_json",
    "render_text",
    "stylesheet",
    "with_summaries",
]
