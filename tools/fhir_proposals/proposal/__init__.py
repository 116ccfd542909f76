"""Work on a proposal without a server: policy, groups, drift and the view of a plan."""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.proposal.builder import BuildError as BuildError
    from fhir_proposals.proposal.chart import Chart as Chart
    from fhir_proposals.proposal.conversion import add_changes as add_changes
    from fhir_proposals.proposal.conversion.cds_hooks import to_suggestion as to_suggestion
    from fhir_proposals.proposal.digest import has_digest as has_digest
    from fhir_proposals.proposal.digest import plan_digest as plan_digest
    from fhir_proposals.proposal.drift import classify as classify
    from fhir_proposals.proposal.groups import select as select
    from fhir_proposals.proposal.policy import STARTER as STARTER
    from fhir_proposals.proposal.policy import Policy as Policy
    from fhir_proposals.proposal.policy import PolicyError as PolicyError
    from fhir_proposals.proposal.portable import portable_plan as portable_plan
    from fhir_proposals.proposal.view import View as View
    from fhir_proposals.proposal.view import build_view as build_view
    from fhir_proposals.proposal.view import render_fragment as render_fragment
    from fhir_proposals.proposal.view import render_html as render_html
    from fhir_proposals.proposal.view import render_json as render_json
    from fhir_proposals.proposal.view import render_text as render_text
    from fhir_proposals.proposal.view import stylesheet as stylesheet
    from fhir_proposals.proposal.view import with_summaries as with_summaries
else:
    __getattr__, __dir__ = lazy_exports(__name__)
