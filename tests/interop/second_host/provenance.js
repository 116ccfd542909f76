// The decision, the Provenance and the AuditEvents that a review leaves behind.
import { authorsOf, editorsOf, reviewerOf } from "./approvals.js";
import { withGrounds } from "./grounds.js";
import { some } from "./json.js";
import { coding, concept, extension, HL7, nameOf, now, referTo, sameCode } from "./records.js";
import { settings } from "./settings.js";

const AIAST = { system: `${HL7}/v3-ObservationValue`, code: "AIAST" };
const participant = (code) => ({ coding: [{ system: `${HL7}/provenance-participant-type`, code }] });
const metaOf = ({ labels }, tag) => ({ security: some(labels), tag: [coding("proposal-record", tag)] });

const snapshotOf = ({ stored, digest }) => extension("proposal-snapshot", {
  extension: [{ url: "proposal", valueUri: nameOf(stored) }, { url: "version", valueId: stored.meta.versionId }, { url: "digest", valueString: digest }],
});

const groupOf = ({ entries }) => extension("approved-group", {
  extension: [{ url: "name", valueString: "1" }, ...entries.map(({ index }) => ({ url: "entry", valueUnsignedInt: index }))],
});

export const reasonOf = ({ verdict, reason, comment }) =>
  verdict === "reject" ? { ...concept("rejection-reason", reason), text: comment } : comment && { text: comment };

export function decisionOf(view, caller, qualifications, answer) {
  const recorded = now();
  const approval = answer.verdict === "approve" ? [extension("plan-digest", { valueString: view.planDigest }), groupOf(view)] : [];
  return withGrounds({
    resourceType: "Provenance",
    meta: metaOf(view, "decision"),
    extension: [snapshotOf(view), extension("view-hash", { valueString: view.hash }), ...approval],
    target: [referTo(view.stored), referTo(view.task)],
    occurredPeriod: new Date(answer.shown) <= new Date(recorded) ? { start: answer.shown, end: recorded } : undefined,
    recorded,
    policy: settings.policy && [settings.policy],
    reason: reasonOf(answer) && [reasonOf(answer)],
    activity: concept("proposal-activity", answer.verdict),
    agent: [{ type: participant("verifier"), role: some(qualifications.map((each) => ({ coding: [each] }))), who: { reference: caller } }],
  }, view.grounds.filter(({ refused }) => !refused));
}

export function provenanceOf(store, view, approvals) {
  const targets = view.entries.filter(({ outcome }) => ["create", "update"].includes(outcome)).map(({ index, target, fullUrl }) =>
    ({ extension: [extension("proposal-entry", { valueUnsignedInt: index })], reference: target ?? fullUrl }));
  const agents = (type, references) => references.map((reference) => ({ type, who: { reference } }));
  return {
    resourceType: "Provenance",
    meta: metaOf(view, "execution"),
    extension: [snapshotOf(view), groupOf(view)],
    target: some(targets) ?? [referTo(view.stored)],
    recorded: now(),
    policy: settings.policy && [settings.policy],
    reason: view.proposal.meta.security?.some((label) => sameCode(label, AIAST)) ? [{ coding: [AIAST] }] : undefined,
    activity: concept("proposal-activity", "apply"),
    agent: [
      ...(some(agents(participant("author"), authorsOf(store, view))) ?? [{ type: participant("author"), who: { display: "Unknown" } }]),
      ...agents(participant("verifier"), approvals.map(reviewerOf)),
      ...agents(concept("proposal-participant", "editor"), editorsOf(view.task)),
    ],
    entity: [view.stored, ...approvals].map((record) => ({ role: "source", what: referTo(record) })),
  };
}

const auditEvent = (view, caller, event, action, { results = [], entities = [], outcome = "0" }) => ({
  resourceType: "AuditEvent",
  meta: some(view.labels) && { security: view.labels },
  extension: [snapshotOf(view), ...results],
  type: { system: `${HL7}/audit-event-type`, code: "rest" },
  subtype: [coding("proposal-event", event)],
  action,
  recorded: now(),
  outcome,
  agent: [{ who: { reference: caller }, requestor: true }],
  source: { observer: { display: "Second review host" } },
  entity: [...[nameOf(view.stored), view.patient].filter(Boolean).map((reference) => ({ what: { reference } })), ...entities],
});

export const attemptAudit = (view, caller, result) => auditEvent(view, caller, "execute", "E", {
  results: [extension("execution-result", { valueCoding: coding("execution-result", result) })],
  outcome: result === "applied" ? "0" : "4",
});

export function deletionAudits(view, caller) {
  const entities = view.entries.filter(({ outcome }) => outcome === "delete").map(({ target, before }) =>
    ({ name: target, detail: [{ type: "pinned-version", valueString: before.meta.versionId }] }));
  return entities.length ? [auditEvent(view, caller, "delete", "D", { entities })] : [];
}
