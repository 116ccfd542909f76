// Finding the decisions on a Task, and counting its approvals.
import { groundsHold } from "./grounds.js";
import { hasDigest, same } from "./json.js";
import { isPerson, personOf } from "./people.js";
import { codeIn, coding, extensions, extensionValues, inputs, nameOf, outputs, partValues, sameCode } from "./records.js";
import { profileFaults } from "./validate.js";
import { demandsOn } from "./view.js";

const TAG = coding("proposal-record", "decision");
export const verdictOf = (decision) => codeIn(decision.activity, "proposal-activity");
export const reviewerOf = (decision) => decision.agent[0].who.reference;
export const indexesOf = (decision) =>
  extensions(decision, "approved-group").flatMap((group) => partValues(group, "entry")).map(({ text }) => Number(text)).sort((a, b) => a - b);

/** The valid decisions on a Task, oldest first. */
export async function decisionsOn(store, task) {
  const found = await store.find("Provenance", { target: nameOf(task), _tag: `${TAG.system}|${TAG.code}` });
  for (const name of outputs(task, "decision").map(({ reference }) => store.local(reference))) {
    if (name && !found.some((each) => each && nameOf(each) === name)) found.push(await store.read(name));
  }
  return found
    .filter((each) => !profileFaults(each, "ChangeProposalDecision").length && each.meta.tag?.some((tag) => sameCode(tag, TAG)))
    .filter(({ target }) => target.some(({ reference }) => store.local(reference) === nameOf(task)))
    .sort((a, b) => new Date(a.recorded) - new Date(b.recorded));
}

export const editorsOf = (task) => inputs(task, "editor").map(({ reference }) => reference).filter(Boolean);

export function authorsOf(store, { task, proposal }) {
  const named = [...inputs(task, "author"), task.requester].map((each) => each?.reference);
  const all = [...named, ...extensionValues(proposal.meta, "proposal-author")].filter(Boolean);
  return [...new Set(all.map((reference) => store.local(reference) ?? reference))];
}

export async function isAmong(store, reference, others) {
  const [person, ...people] = await Promise.all([reference, ...others].map((each) => personOf(store, each)));
  return people.includes(person);
}

export const mayNotApprove = (store, view, reviewer, { nonEditor }) =>
  isAmong(store, reviewer, [...authorsOf(store, view), ...(nonEditor ? editorsOf(view.task) : [])]);

export const holdsAll = (held, { qualifications }) => qualifications.every((wanted) => held.some((each) => sameCode(each, wanted)));

/**
 * Each decision, with the first test that an approval fails as `whyNot`. With a `caller`, who approves
 * every entry, the others are judged beside that approval.
 */
export async function judge(store, view, decisions, caller) {
  const { task, stored, proposal, entries } = view;
  const counted = caller ? [caller] : [];
  const judged = [];
  for (const decision of decisions.toReversed()) {
    const snapshot = (part) => partValues(extensions(decision, "proposal-snapshot")[0], part)[0];
    const [reviewer, indexes] = [reviewerOf(decision), indexesOf(decision)];
    const demands = demandsOn(task, entries.filter(({ index }) => indexes.includes(index)));
    const tests = {
      version: () => store.local(snapshot("proposal")) === nameOf(stored) && snapshot("version") === stored.meta.versionId && hasDigest(proposal, snapshot("digest")),
      rejected: () => !decisions.some((other) => verdictOf(other) === "reject" && new Date(other.recorded) >= new Date(decision.recorded)),
      plan: () => extensionValues(decision, "plan-digest")[0] === view.planDigest,
      groups: () => !caller || same(indexes, entries.map(({ index }) => index)),
      grounds: () => groundsHold(store, view, decision),
      qualification: () => holdsAll((decision.agent[0].role ?? []).flatMap((role) => role.coding ?? []), demands),
      reviewer: async () => isPerson(store.local(reviewer)) && !(await mayNotApprove(store, view, reviewer, demands)),
      repeated: async () => !(await isAmong(store, reviewer, counted)),
    };
    let whyNot;
    const approves = verdictOf(decision) === "approve";
    for (const [code, passes] of Object.entries(tests)) if (approves && !whyNot && !(await passes())) whyNot = code;
    if (approves && !whyNot) counted.push(reviewer);
    judged.unshift({ decision, whyNot, counts: approves ? !whyNot : undefined });
  }
  return judged;
}
