"""An MCP server through which an agent reads a chart and proposes changes."""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.agent.arguments import Amount as Amount
    from fhir_proposals.agent.arguments import Day as Day
    from fhir_proposals.agent.arguments import Id as Id
    from fhir_proposals.agent.arguments import Line as Line
    from fhir_proposals.agent.arguments import Moment as Moment
    from fhir_proposals.agent.arguments import Text as Text
    from fhir_proposals.agent.arguments import Version as Version
    from fhir_proposals.agent.drafts import CannotDraft as CannotDraft
    from fhir_proposals.agent.drafts import Draft as Draft
    from fhir_proposals.agent.drafts import change as change
    from fhir_proposals.agent.opening import example_chart as example_chart
    from fhir_proposals.agent.opening import open_desk as open_desk
    from fhir_proposals.agent.server import make_server as make_server
    from fhir_proposals.agent.server import serve_stdio as serve_stdio
else:
    __getattr__, __dir__ = lazy_exports(__name__)
