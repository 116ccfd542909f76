// What a reviewer is shown: the plan, the demands on the review, and the warnings.
import { asCited, evidenceOf, groundsOn, groundsWarnings, readGrounds } from "./grounds.js";
import { distinct, hasDigest, planDigest, proposalDigest, same, sha256, write } from "./json.js";
import { dryRun, formFaults, invalidPlan, isBlocked } from "./plan.js";
import { codeIn, extensionValues, finding, HL7, inputs, items, nameOf, valueOf } from "./records.js";
import { refuse } from "./refusal.js";
import { settings } from "./settings.js";
import { ignoring } from "./store.js";
import { identifierOf, proposalIn, readFocus } from "./stored.js";
import { profileFaults } from "./validate.js";

const TIERS = ["low", "medium", "high"];
const DEMANDS = /^required-(risk-tier|reviewers|qualification|non-editor|pin|profile)$/;
const highest = (tiers) => TIERS.findLast((tier) => tiers.includes(tier)) ?? "high";

/** The values of a Task's demands of one kind on any of these entries. */
export const demanded = (task, code, entries) =>
  items(task, "input", code).filter((input) => {
    const scope = extensionValues(input, "demand-scope");
    return !scope.length || entries.some(({ request }) => scope.includes(request.url));
  }).map(valueOf);

export const demandsOn = (task, entries) => ({
  reviewers: Math.max(1, ...demanded(task, "required-reviewers", entries).map(({ text }) => Number(text))),
  qualifications: distinct(demanded(task, "required-qualification", entries)),
  nonEditor: demanded(task, "required-non-editor", entries).includes(true),
});

export function checkOneServer(task) {
  if (inputs(task, "chart").length) refuse("unsupported", "This host has no separate chart server.");
}

export function checkHostFits(task) {
  checkOneServer(task);
  const unknown = task.input?.map(({ type }) => codeIn(type, "task-input")).find((code) => code?.startsWith("required-") && !DEMANDS.test(code));
  if (unknown) refuse("unsupported", `This host does not know the demand ${unknown}.`);
  const [policy] = inputs(task, "policy");
  if (policy && policy.split("|")[0] !== settings.policy?.split("|")[0]) refuse("other-policy", "The Task is under another policy.");
  if (inputs(task, "required-profile").length) refuse("other-policy", "This host has no profiles of the chart.");
}

function changesOf(proposal) {
  const changes = [proposal.entry ?? []].flat().map(({ request, resource }) => {
    const identifier = resource?.identifier?.filter?.(({ system, value }) => request?.ifNoneExist !== `identifier=${system}|${value}`);
    return write([request?.method, request?.url, { ...resource, identifier: identifier ?? [] }]).replace(/urn:uuid:[-0-9a-f]{36}/g, "urn:uuid");
  });
  return changes.sort();
}

async function earlierRejections(store, proposal, patient, ownId) {
  const rejected = patient ? await store.find("Task", { patient, intent: "proposal", status: "rejected" }) : [];
  const warnings = [];
  for (const task of rejected.filter(({ id }) => id !== ownId)) {
    const other = proposalIn(await readFocus(store, task).catch(ignoring(403)));
    if (!other || !(same(identifierOf(other), identifierOf(proposal)) || same(changesOf(other), changesOf(proposal)))) continue;
    const why = [codeIn(task.statusReason, "rejection-reason"), task.statusReason?.text].filter(Boolean).join(": ");
    warnings.push(finding("warning", `The same was rejected in ${nameOf(task)} (${why}).`));
  }
  return warnings;
}

function taskFindings(store, { task, stored, proposal }, patient) {
  const [[version], [digest]] = [inputs(task, "proposal-version"), inputs(task, "proposal-digest")];
  const revised = (version && version !== stored.meta.versionId) || (digest && !hasDigest(proposal, digest));
  return [
    ...profileFaults(task, "ChangeProposalReviewTask").map((fault) => finding("error", fault)),
    ...(patient && task.for && store.local(task.for.reference) !== patient ? [finding("error", "The Task is for another patient.")] : []),
    ...(revised ? [finding("warning", "The proposal was revised, and its Task does not say so.")] : []),
  ];
}

/** The security labels that every record of this review carries. */
export async function labelsOf(store, { proposal, patient, entries, grounds }) {
  const subject = store.local(patient) && (await store.read(patient));
  const records = [proposal, subject, ...grounds[0].records, ...entries.flatMap(({ before, after }) => [before, after])];
  const labels = records.flatMap((record) => record?.meta?.security ?? []).filter(({ system }) => system !== `${HL7}/v3-ObservationValue`);
  return [...new Map(labels.map((label) => [`${label.system}|${label.code}`, label])).values()];
}

/** The view of a `proposal`, which has a `task` and is `stored` once it has been submitted. */
export async function viewOf(store, review, plan) {
  const { proposal, stored, task = {} } = review;
  const faults = plan ? [] : formFaults(proposal);
  plan ??= faults.length ? invalidPlan(proposal, faults) : await dryRun(store, proposal);
  const grounds = await readGrounds(store, { proposal, patient: plan.patient }, task);
  const findings = [
    ...plan.findings,
    ...(stored ? taskFindings(store, review, plan.patient) : []),
    ...groundsWarnings(groundsOn(task).length ? groundsOn(task) : asCited(store, proposal, grounds), grounds),
    ...(await earlierRejections(store, proposal, plan.patient, task.id)),
  ];
  const entries = plan.entries.map((entry) =>
    ({ ...entry, risk: highest([entry.risk, ...demanded(task, "required-risk-tier", [entry]).map(({ code }) => code)]) }));
  const digest = proposalDigest(proposal);
  const shown = [planDigest(digest, entries), stored?.meta.versionId, grounds.map(({ search, versions }) => [search, versions])];
  return {
    ...review, ...plan, task, entries, grounds, findings, digest,
    planDigest: shown[0],
    hash: `sha256:${sha256(shown)}`,
    evidence: evidenceOf(proposal),
    risk: highest(entries.map(({ risk }) => risk)),
    blocked: entries.some(isBlocked) || findings.some(({ severity }) => severity === "error"),
  };
}

export function checkNotBlocked({ blocked, findings, entries }) {
  const errors = [...findings, ...entries.flatMap((entry) => entry.findings)].filter(({ severity }) => severity === "error");
  if (blocked) refuse("blocked", errors.map(({ text }) => text).join(" "));
}
