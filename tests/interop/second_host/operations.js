// The five operations, from Parameters to Parameters.
import { decisionsOn, indexesOf, judge, reviewerOf, verdictOf } from "./approvals.js";
import { decide, isAbandoned, withdraw } from "./decide.js";
import { artifact, capital, isPrimitive } from "./elements.js";
import { isObject } from "./json.js";
import { writes } from "./plan.js";
import { codeIn, DECIDABLE, extensionValues, isOverdue, referTo, stateOf } from "./records.js";
import { refuse } from "./refusal.js";
import { readReview } from "./stored.js";
import { prepare, revise, submit } from "./submit.js";
import { codesOf, isValidPrimitive } from "./validate.js";
import { checkHostFits, demandsOn, viewOf } from "./view.js";

const keyOf = (type) => (["Bundle", "Resource"].includes(type) ? "resource" : `value${capital(type)}`);
const definedFor = (operation, use) => artifact("OperationDefinition", operation).parameter.filter((each) => each.use === use);

/** The inputs by name, checked against the OperationDefinition. */
export function inputsOf(operation, body) {
  const defined = definedFor(operation, "in");
  const given = body.resourceType === "Bundle" ? [{ name: "proposal", resource: body }] : body.resourceType === "Parameters" && (body.parameter ?? []);
  if (!Array.isArray(given) || !given.every((each) => defined.some(({ name }) => name === each?.name))) {
    refuse("bad-request", "The body is not this operation's Parameters.");
  }
  return Object.fromEntries(defined.map(({ name, type, min, max, binding }) => {
    const values = given.filter((each) => each.name === name).map((each) => each[keyOf(type)] ?? "");
    const typed = (value) => (isPrimitive(type) ? isValidPrimitive(type, value) : isObject(value) && (type !== "Bundle" || value.resourceType === type));
    const fits = (value) => typed(value) && (!binding || codesOf(binding.valueSet).includes(value));
    if (values.length < min || values.length > Number(max) || !values.every(fits)) refuse("bad-request", `The parameter ${name} is missing, repeated or wrong.`);
    return [name, max === "1" ? values[0] : values];
  }));
}

const partsOf = (defined, values) =>
  defined.flatMap(({ name, type, part }) =>
    [values[name] ?? []].flat().map((value) => (part ? { name, part: partsOf(part, value) } : { name, [keyOf(type)]: value })));

/** The outputs, with the types and the order of the OperationDefinition. */
export const answerOf = (operation, values) => ({ resourceType: "Parameters", parameter: partsOf(definedFor(operation, "out"), values) });

function planOf(view) {
  const { reviewers, qualifications } = demandsOn(view.task, view.entries);
  return {
    "proposal-digest": view.digest,
    "plan-digest": view.planDigest,
    patient: view.patient && { reference: view.patient },
    summary: view.summary,
    reason: extensionValues(view.proposal.meta, "proposal-reason")[0],
    evidence: view.evidence,
    approvable: !view.blocked,
    risk: view.risk,
    reviewers,
    qualification: qualifications,
    finding: view.findings,
    entry: view.entries.map((entry) => ({ ...entry, group: "1", after: writes(entry) ? entry.after : undefined, finding: entry.findings })),
  };
}

async function planOfTask({ store }, id) {
  const review = await readReview(store, id);
  const { task, stored } = review;
  checkHostFits(task);
  const view = await viewOf(store, review);
  const waiting = DECIDABLE.includes(stateOf(task)) || isAbandoned(task);
  return {
    ...planOf(view),
    approvable: !view.blocked && waiting && !isOverdue(task),
    task: referTo(task),
    proposal: referTo(stored),
    "proposal-version": stored.meta.versionId,
    state: waiting && isOverdue(task) ? "expired" : stateOf(task),
    expires: task.restriction?.period?.end,
    view: view.hash,
    decision: (await judge(store, view, await decisionsOn(store, task))).map(({ decision, counts, whyNot }) => ({
      reference: referTo(decision),
      verdict: verdictOf(decision),
      reviewer: { reference: reviewerOf(decision) },
      recorded: decision.recorded,
      index: indexesOf(decision),
      reason: codeIn(decision.reason?.[0], "rejection-reason"),
      comment: decision.reason?.[0].text,
      counts,
      "why-not": whyNot,
    })),
  };
}

async function submitOrRevise(call, _, { proposal, task: revised, owner }) {
  const id = revised && (call.store.local(revised.reference)?.match(/^Task\/(.*)/)?.[1] ?? refuse("bad-request", "The task is not a Task on the Store."));
  const { task, stored, digest } = await (id ? revise(call, proposal, owner, id) : submit(call, proposal, owner));
  return { task: referTo(task), proposal: referTo(stored), "proposal-digest": digest, state: stateOf(task) };
}

async function decideOn(call, id, answer) {
  const { state, decision, written, findings } = await decide(call, id, answer);
  return { state, decision: referTo(decision), written, finding: findings };
}

/** By the id of each one's OperationDefinition. */
export const OPERATIONS = {
  "proposal-plan": async ({ store }, _, { proposal }) => planOf(await prepare(store, proposal)),
  "proposal-submit": submitOrRevise,
  "review-plan": planOfTask,
  "review-decide": decideOn,
  "review-withdraw": ({ store }, id, { comment }) => withdraw(store, id, comment).then(() => ({ state: "withdrawn" })),
};
