"""The guide's Author, Review host and Executor. All state lives in the FHIR server.

`approval.py` follows an approval from top to bottom. The folders hold its parts.
"""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.proposal.groups import Selection as Selection
    from fhir_proposals.proposal.model import EntryPlan as EntryPlan
    from fhir_proposals.proposal.model import Outcome as Outcome
    from fhir_proposals.proposal.model import Plan as Plan
    from fhir_proposals.review.amendment import AmendableValue as AmendableValue
    from fhir_proposals.review.amendment import amend as amend
    from fhir_proposals.review.amendment import amendable_values as amendable_values
    from fhir_proposals.review.approval import approve as approve
    from fhir_proposals.review.decision.authority import reviewer_for as reviewer_for
    from fhir_proposals.review.decision.fork import ask_servers as ask_servers
    from fhir_proposals.review.decision.parameters import plan_parameters as plan_parameters
    from fhir_proposals.review.decision.preconditions import check_approval as check_approval
    from fhir_proposals.review.decision.preconditions import to_confirm as to_confirm
    from fhir_proposals.review.decision.preparing import open_review as open_review
    from fhir_proposals.review.decision.preparing import prepare as prepare
    from fhir_proposals.review.decision.readiness import with_obstacles as with_obstacles
    from fhir_proposals.review.decision.review import Review as Review
    from fhir_proposals.review.errors import Blocked as Blocked
    from fhir_proposals.review.errors import Interrupted as Interrupted
    from fhir_proposals.review.errors import Invalid as Invalid
    from fhir_proposals.review.errors import NextStep as NextStep
    from fhir_proposals.review.errors import NoSuchReview as NoSuchReview
    from fhir_proposals.review.errors import NotAllowed as NotAllowed
    from fhir_proposals.review.errors import NotAPerson as NotAPerson
    from fhir_proposals.review.errors import OtherRules as OtherRules
    from fhir_proposals.review.errors import OutcomeUnknown as OutcomeUnknown
    from fhir_proposals.review.errors import ReviewError as ReviewError
    from fhir_proposals.review.errors import StaleView as StaleView
    from fhir_proposals.review.errors import Unconfirmed as Unconfirmed
    from fhir_proposals.review.errors import UnsafeServer as UnsafeServer
    from fhir_proposals.review.errors import WrongState as WrongState
    from fhir_proposals.review.errors import error_code as error_code
    from fhir_proposals.review.errors import refusal_of as refusal_of
    from fhir_proposals.review.execution.recovery import reconcile as reconcile
    from fhir_proposals.review.host import Host as Host
    from fhir_proposals.review.host import Reviewer as Reviewer
    from fhir_proposals.review.records.decisions import Decision as Decision
    from fhir_proposals.review.records.states import ProposalState as ProposalState
    from fhir_proposals.review.rejection import reject as reject
    from fhir_proposals.review.result import ChartWrite as ChartWrite
    from fhir_proposals.review.result import Result as Result
    from fhir_proposals.review.separate.doubt import settle as settle
    from fhir_proposals.review.worklist.listing import QueueItem as QueueItem
    from fhir_proposals.review.worklist.listing import QueuePage as QueuePage
    from fhir_proposals.review.worklist.listing import queue as queue
    from fhir_proposals.review.worklist.listing import queue_page as queue_page
    from fhir_proposals.review.worklist.revising import revise as revise
    from fhir_proposals.review.worklist.submitting import Submitted as Submitted
    from fhir_proposals.review.worklist.submitting import assign as assign
    from fhir_proposals.review.worklist.submitting import submit as submit
    from fhir_proposals.review.worklist.submitting import withdraw as withdraw
    from fhir_proposals.review.worklist.sweeping import Swept as Swept
    from fhir_proposals.review.worklist.sweeping import sweep as sweep
    from fhir_proposals.review.worklist.telemetry import Stats as Stats
    from fhir_proposals.review.worklist.telemetry import Tally as Tally
    from fhir_proposals.review.worklist.telemetry import rejections as rejections
    from fhir_proposals.review.worklist.telemetry import stats as stats
    from fhir_proposals.review.worklist.watching import watch as watch
else:
    __getattr__, __dir__ = lazy_exports(__name__)
