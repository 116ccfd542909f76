# The valid files of examples/, by story. Each example that breaks a rule is described with its rule.
# Those of examples/neighbours need another guide's package, so they are only shown on a page.

titration:
  title: A dose titration, with its blood test and follow-up
  description: >-
    Amara Testa's blood pressure is above goal although she takes her tablets. After the visit an AI
    agent proposes a higher dose, the blood test that must follow it, a review once the result is in, and
    a new date for the goal. Dr Lindqvist decides that afternoon.
  files:
    proposals/dose-titration.json:
      profile: ChangeProposalBundle
      title: Dose titration
      description: >-
        Two patches and two creates. The dose, the test and the visit form one group, joined by a
        declared name and by a urn:uuid reference. The goal is a second group. The dosage text
        changes together with the number.
    records/task-pending-review.json:
      profile: ChangeProposalHostedTask
      title: "Task: pending review"
      description: >-
        The titration in Dr Lindqvist's queue. Its description and reason are copied from the
        proposal. It records the clinic's policy, and what that demands of the change of dose.
    records/task-bare.json:
      profile: ChangeProposalReviewTask
      title: "Task: bare"
      description: The least that an Author has to write. The queue search finds it, and any host takes it up.
    operations/plan-titration.json:
      profile: ChangeProposalPlan
      title: Plan of the titration
      description: What $plan answers for that Task. Each approval of the titration names its digest.
    operations/Parameters-decide-request.json:
      title: Request to $decide
      description: Approves every group of that view.
    operations/Parameters-decide-response.json:
      title: Answer from $decide
      description: The titration was applied, and these are the records that were written.
    operations/OperationOutcome-stale-view.json:
      title: Refusal of a stale view
      description: "Another ending: someone edited the order while the view was open."
    records/decision-approve.json:
      profile: ChangeProposalDecision
      title: "Decision: approved"
      description: Dr Lindqvist approves both groups of version 1, after 85 seconds with the view.
    records/task-approved.json:
      profile: ChangeProposalHostedTask
      title: "Task: approved"
      description: The same Task once the decision is recorded. The chart is still unchanged.
    records/task-executing.json:
      profile: ChangeProposalHostedTask
      title: "Task: executing"
      description: The Executor has begun. Its transaction will pin this version of the Task.
    records/task-applied.json:
      profile: ChangeProposalHostedTask
      title: "Task: applied"
      description: >-
        The end of the story. The transaction response is contained, since some servers will not
        store one by itself.
    records/provenance-titration.json:
      profile: ChangeProposalProvenance
      title: Provenance of an AI-drafted change
      description: >-
        As it reads after execution, when the Store has replaced each urn:uuid with an id. The
        reason AIAST and the Device say that AI took part.
    records/provenance-us-core.json:
      profile: ChangeProposalProvenance
      title: Provenance that conforms to US Core
      description: The same execution, where each agent names the clinic on whose behalf it acted.
    records/audit-execute.json:
      profile: ChangeProposalAuditEvent
      title: "AuditEvent: executed"
      description: The attempt that committed.
    records/decision-partial.json:
      profile: ChangeProposalDecision
      title: "Decision: one group approved"
      description: >-
        Another ending: Dr Lindqvist approves the dose, the test and the visit, and leaves the goal
        as it is.
    records/task-partially-applied.json:
      profile: ChangeProposalHostedTask
      title: "Task: partially applied"
      description: Only the approved group was written. The other can now only be proposed afresh.

disenrolment:
  title: A disenrolment, built by code
  description: >-
    She asks to leave a telephone coaching programme. No model is involved: a rules engine closes
    what should stay on record and deletes what should not. The changes are wide enough that a nurse
    still checks them.
  files:
    proposals/disenrolment.json:
      profile: ChangeProposalBundle
      title: Disenrolment
      description: Two patches and two deletes, declared as one group.
    records/task-draft.json:
      profile: ChangeProposalReviewTask
      title: "Task: draft"
      description: Stored, and not yet in anyone's queue.
    records/provenance-disenrolment.json:
      profile: ChangeProposalProvenance
      title: Provenance of a code-built change
      description: >-
        The nurse approved it on behalf of the physician. The deleted resources are not among its
        targets.
    records/audit-delete.json:
      profile: ChangeProposalAuditEvent
      title: "AuditEvent: deleted"
      description: >-
        Names the deleted banner by an identifier, since a reference to it would not resolve, and on
        some servers would block the deletion.
    records/task-failed.json:
      profile: ChangeProposalHostedTask
      title: "Task: failed"
      description: >-
        Another ending: the nurse's own access does not cover one entry, so the Store refuses them
        all. The Task returns to review with this outcome.
    records/audit-failed.json:
      profile: ChangeProposalAuditEvent
      title: "AuditEvent: refused"
      description: The failed attempt, which leaves no Provenance.
    records/task-withdrawn.json:
      profile: ChangeProposalHostedTask
      title: "Task: withdrawn"
      description: >-
        Another ending: she changes her mind before anyone has looked.

copilot:
  title: A copilot edit, reviewed on the spot
  description: >-
    On the telephone she gives the nurse a new mobile number. He tells the copilot, sees the diff in
    the chat, and approves it. The proposal, a Task and the decision are stored only then.
  files:
    proposals/copilot-edit.json:
      profile: ChangeProposalBundle
      title: Copilot edit
      description: >-
        One patch, which picks the number by its use and not by its position. It also notes the old
        value, for a Store without history.
    records/decision-synchronous.json:
      profile: ChangeProposalDecision
      title: "Decision: synchronous"
      description: >-
        The nurse approves it on behalf of the physician.
    records/task-synchronous.json:
      profile: ChangeProposalHostedTask
      title: "Task: synchronous"
      description: Made at the decision, and applied in the same call. It was never in a queue.
    operations/plan-copilot.json:
      profile: ChangeProposalPlan
      title: Plan of the copilot edit
      description: What Bundle/$plan answers, before anything is stored.
    records/patch-operations.json:
      profile: ChangeProposalPatch
      title: All five operations
      description: >-
        A patch on the patient that adds a language as nested parts, inserts a work number, deletes
        the home number, replaces the mobile number, and moves the work number to the front.

revision:
  title: A revision
  description: >-
    The agent proposes a morning visit to check her home blood pressure monitor. The nurse knows
    that she works mornings, and rejects it. The agent revises the same proposal.
  files:
    proposals/follow-up.json:
      profile: ChangeProposalBundle
      title: Follow-up, version 1
      description: One create, at a time that she cannot make.
    records/decision-reject.json:
      profile: ChangeProposalDecision
      title: "Decision: rejected"
      description: A coded reason, and a comment that tells the author what to change.
    records/task-rejected.json:
      profile: ChangeProposalHostedTask
      title: "Task: rejected"
      description: The reason is copied from the decision.
    proposals/follow-up-revised.json:
      profile: ChangeProposalBundle
      title: Follow-up, version 2
      description: >-
        The same proposal with an afternoon time, so its identifier is the same and its digest is
        not. On a Store it keeps its id too. It has another here only because a package holds one
        version of each resource.
    records/task-amended.json:
      profile: ChangeProposalHostedTask
      title: "Task: amended"
      description: >-
        Another ending: the nurse changes the time himself, and so is its editor. This Task demands two
        approvals from other people, and a profile.
    records/provenance-amended.json:
      profile: ChangeProposalProvenance
      title: Provenance of an amended change
      description: It names the agent as author, the nurse as editor, and both reviewers.
    records/task-content-revised.json:
      profile: ChangeProposalHostedTask
      title: "Task: content revised"
      description: >-
        Back in the queue with the new version, digest and description. The decision on version 1 no
        longer counts.

supersession:
  title: A supersession
  description: >-
    Her LDL cholesterol is still high, so the agent proposes more atorvastatin. Before anyone
    decides, she writes that the drug makes her muscles ache. The agent proposes a different statin,
    and the first proposal leaves the queue.
  files:
    proposals/statin-increase.json:
      profile: ChangeProposalBundle
      title: Statin increase
      description: A higher dose, with a lipid panel eight weeks later.
    proposals/statin-switch.json:
      profile: ChangeProposalBundle
      title: Statin switch
      description: >-
        Stops one order and starts another, in one group so that she cannot end up on both or
        neither. It names the proposal that it replaces.
    records/task-superseded.json:
      profile: ChangeProposalHostedTask
      title: "Task: superseded"
      description: The Task of the increase. It had been flagged because its grounds had changed.
    records/task-successor.json:
      profile: ChangeProposalHostedTask
      title: Task of the successor
      description: The Task of the switch, which names the one that it supersedes.

drift:
  title: Harmless drift, in an envelope
  description: >-
    Overnight the agent proposes adding standard advice to the lisinopril order. Early next morning
    the pharmacist adds a note to the same order, so the pin is out of date. This Store will not
    keep a transaction Bundle, so the proposal is in an envelope.
  files:
    proposals/overnight-drift.json:
      profile: ChangeProposalBundle
      title: Overnight drift
      description: >-
        It pins version 1 of an order that is now at version 2. Only the notes differ, which the
        patch neither touches nor reads, so it is rebased.
    records/envelope.json:
      profile: ChangeProposalEnvelope
      title: Envelope
      description: Holds the bytes of the overnight proposal.
    records/audit-rebase.json:
      profile: ChangeProposalAuditEvent
      title: "AuditEvent: rebased"
      description: The patch was written against version 1 and applied to version 2.
    records/task-expired.json:
      profile: ChangeProposalHostedTask
      title: "Task: expired"
      description: >-
        Another ending: nobody looked within a week. The focus is the envelope.

host:
  title: A Review host
  description: What a host says of itself.
  files:
    operations/CapabilityStatement-example-host.json:
      title: A host's CapabilityStatement
      description: It has Core and Several reviewers.

chart:
  title: The chart
  description: >-
    One synthetic patient, on the afternoon of 14 September 2026. Everyone in it is invented. Each
    story starts from this chart, independently of the others.
  files:
    chart/Patient-amara.json:
      title: Amara Testa
      description: A synthetic patient of 58 with hypertension and hyperlipidemia.
    chart/Practitioner-dr-lindqvist.json:
      title: Elin Lindqvist
      description: A synthetic physician.
    chart/Practitioner-nurse-baptiste.json:
      title: Marc Baptiste
      description: A synthetic nurse.
    chart/Practitioner-pharmacist-rao.json:
      title: Anika Rao
      description: A synthetic pharmacist.
    chart/Organization-clinic.json:
      title: The clinic
      description: A synthetic clinic, which runs the visit agent.
    chart/Device-visit-agent.json:
      title: Visit agent
      description: An AI agent that drafts orders from visit notes and messages.
    chart/Device-enrolment-rules.json:
      title: Enrolment rules
      description: Ordinary code, with no model, that tidies up when a patient leaves a programme.
    chart/Condition-hypertension.json:
      title: Essential hypertension
      description: An active problem.
    chart/Condition-hyperlipidemia.json:
      title: Hyperlipidemia
      description: An active problem.
    chart/AllergyIntolerance-penicillin.json:
      title: Penicillin allergy
      description: A rash in childhood. A policy can watch the allergy list while a proposal waits.
    chart/Encounter-bp-visit.json:
      title: Blood pressure review
      description: The visit of 14 September.
    chart/Observation-bp-latest.json:
      title: Blood pressure
      description: 152/92 mmHg at the visit, above her goal.
    chart/Observation-potassium.json:
      title: Potassium
      description: Normal, which leaves room to raise an ACE inhibitor.
    chart/Observation-creatinine.json:
      title: Creatinine
      description: Normal. Its trailing zero must survive every step.
    chart/Observation-ldl.json:
      title: LDL cholesterol
      description: Still high on atorvastatin 20 mg.
    chart/MedicationRequest-lisinopril.json:
      title: Lisinopril order
      description: >-
        10 mg once daily. Version 2 differs from version 1 only by the pharmacist's note.
    chart/MedicationRequest-atorvastatin.json:
      title: Atorvastatin order
      description: 20 mg once daily.
    chart/Goal-bp-goal.json:
      title: Blood pressure goal
      description: A systolic pressure below 130 mmHg, due on the day of the visit.
    chart/CareTeam-coaching-team.json:
      title: Coaching team
      description: The nurse who runs her telephone coaching.
    chart/CarePlan-coaching-plan.json:
      title: Coaching plan
      description: Her enrolment in a telephone coaching programme.
    chart/Flag-coaching-flag.json:
      title: Coaching banner
      description: A banner that tells staff that she is enrolled.
    chart/CommunicationRequest-coaching-reminder.json:
      title: Coaching reminder
      description: A text message that has been drafted and not sent.
    chart/Communication-opt-out.json:
      title: "Message: leaving coaching"
      description: She asks to leave the coaching programme.
    chart/Communication-muscle-aches.json:
      title: "Message: muscle aches"
      description: She reports aches that she did not mention at the visit.
    chart/Communication-new-number.json:
      title: "Call: new mobile number"
      description: She gives the nurse a new number.
