// $decide and $withdraw.
import { decisionsOn, holdsAll, judge, mayNotApprove } from "./approvals.js";
import { endsWith, execute } from "./execute.js";
import { isPerson, qualificationsOf } from "./people.js";
import { withDemands } from "./policy.js";
import { checkStoreIsSafe } from "./probes.js";
import { decisionOf, reasonOf } from "./provenance.js";
import { containing, DECIDABLE, inputs, inState, isOpen, isOverdue, nameOf, RUNNING, stateOf } from "./records.js";
import { Refusal, refuse } from "./refusal.js";
import { settings } from "./settings.js";
import { repeating } from "./store.js";
import { hosted, listing, readReview, returnToReview } from "./stored.js";
import { checkHostFits, checkNotBlocked, checkOneServer, demandsOn, labelsOf, viewOf } from "./view.js";

const RECOVERY_MILLISECONDS = 5 * 60_000;

export const isAbandoned = (task) =>
  RUNNING.includes(stateOf(task)) && Date.now() - new Date(task.lastModified ?? task.meta.lastUpdated) >= RECOVERY_MILLISECONDS;

/** Step 1: the view on which the caller may give this answer now. A rejection that is `recorded` stops a running attempt. */
async function check(store, id, caller, qualifications, answer, recorded) {
  const review = await readReview(store, id);
  checkHostFits(review.task);
  const overtaken = recorded && answer.verdict === "reject" && RUNNING.includes(stateOf(review.task));
  if (overtaken || isAbandoned(review.task)) {
    review.task = await returnToReview(store, hosted(review), new Refusal("store-unavailable", "An attempt was interrupted.").outcome);
  }
  const state = stateOf(review.task);
  if (state !== "expired" && !DECIDABLE.includes(state)) refuse("wrong-state", `The Task is ${state}.`);
  if (state === "expired" || (answer.verdict === "approve" && isOverdue(review.task))) refuse("expired", "The proposal has expired.");
  const view = await viewOf(store, review);
  if (answer.view && answer.view !== view.hash) refuse("stale-view", "Something changed after the view. Look at it again.");
  const demands = demandsOn(view.task, view.entries);
  if (answer.verdict === "approve") {
    checkNotBlocked(view);
    if (await mayNotApprove(store, view, caller, demands)) refuse("own-proposal", "Someone else has to approve this.");
    if (!holdsAll(qualifications, demands)) refuse("not-qualified", "You lack a qualification that is demanded.");
  }
  return { ...view, demands, labels: await labelsOf(store, view) };
}

/** The Task after a decision, and the approvals that count. */
async function conclude(store, view, caller, decision, answer) {
  const task = inState(hosted(view), stateOf(view.task) === "failed" ? "pending-review" : stateOf(view.task));
  if (answer.verdict === "reject") return { task: { ...inState(listing(task, decision), "rejected"), statusReason: reasonOf(answer) } };
  if (inputs(task, "canary").length) return { task: inState(listing(task, decision), "withdrawn") };
  const others = view.demands.reviewers > 1 ? (await decisionsOn(store, task)).filter(({ id }) => id !== decision.id) : [];
  const approvals = [...(await judge(store, view, others, caller)).filter(({ counts }) => counts).map((each) => each.decision), decision];
  const listed = approvals.reduce(listing, withDemands(task, view.entries));
  return { approvals, task: approvals.length < view.demands.reviewers ? listed : containing(inState(listed, "executing"), "outcome") };
}

export async function decide({ store, caller }, id, answer) {
  if (answer.verdict === "approve" ? !answer.view : !answer.reason) refuse("bad-request", "An approval needs a view, and a rejection a reason.");
  if (answer.reason === "other" && !answer.comment) refuse("bad-request", "The reason other needs a comment.");
  if (answer.group.some((name) => name !== "1")) refuse("unsupported", "This host has one group, named 1.");
  if (!isPerson(caller)) refuse("not-a-person", "Only a person decides.");
  const qualifications = await qualificationsOf(store, caller);
  let decision;
  const { view, approvals } = await repeating(async () => {
    const view = await check(store, id, caller, qualifications, answer, decision);
    answer.view = view.hash;
    if (answer.verdict === "approve") {
      if (view.demands.reviewers > 1 && !settings["decisions-protected"]) refuse("unsafe-store", "The Store is not known to protect decisions.");
      if (!inputs(view.task, "canary").length) await checkStoreIsSafe(store, view, caller);
    }
    decision ??= await store.create(decisionOf(view, caller, qualifications, answer));
    const { task, approvals } = await conclude(store, view, caller, decision, answer);
    const updated = await store.update(task).catch(async (error) => {
      // The update may have been made, and its reply lost.
      const current = error.code === "store-unavailable" && (await store.get(nameOf(task)));
      return current && endsWith(store, current, decision) ? current : Promise.reject(Object.assign(error, { repeatable: Boolean(current) }));
    });
    return { view: { ...view, task: updated }, approvals };
  });
  const state = stateOf(view.task);
  return { decision, ...(state === "executing" ? await execute(store, view, caller, approvals) : { state }) };
}

export const withdraw = (store, id, comment) =>
  repeating(async () => {
    const review = await readReview(store, id);
    const state = stateOf(review.task);
    if (state === "withdrawn") return;
    checkOneServer(review.task);
    if (state !== "draft" && !isOpen(review.task)) refuse("wrong-state", `The Task is ${state}.`);
    await store.update({ ...inState(hosted(review), "withdrawn"), statusReason: comment && { text: comment } });
  });
