// Preparing a proposal, and putting it in the queue or revising one that is there.
import { authorsOf, isAmong } from "./approvals.js";
import { asCited, withGrounds } from "./grounds.js";
import { proposalDigest, some } from "./json.js";
import { isPerson } from "./people.js";
import { dryRun, formFaults } from "./plan.js";
import { DAYS_TO_EXPIRY, withDemands } from "./policy.js";
import { adding, APPLIED, coding, extensionValues, inputs, inState, isOpen, isOverdue, now, referTo, RUNNING, stateOf, withExtensions, withItems } from "./records.js";
import { Refusal, refuse } from "./refusal.js";
import { repeating } from "./store.js";
import { hosted, identifierOf, proposalIn, readFocus, readReview, returnToReview, storeProposal, tasksOf, tokenOf } from "./stored.js";
import { checkHostFits, checkNotBlocked, checkOneServer, labelsOf, viewOf } from "./view.js";

/** The view of a proposal as it would be stored. */
export async function prepare(store, { id, ...received }, task) {
  const faults = formFaults(received).filter((fault) => !fault.endsWith("(cp-summary)"));
  if (faults.length) refuse("invalid-proposal", faults.join(" "));
  const plan = await dryRun(store, received);
  const proposal = {
    ...received,
    identifier: received.identifier ?? task?.identifier?.[0] ?? identifierOf(received),
    meta: withExtensions(received.meta, "proposal-summary", [{ valueString: plan.summary }]),
    entry: received.entry.map((entry, index) => withExtensions(entry, "entry-intent", [{ valueString: plan.entries[index].summary }])),
  };
  const view = await viewOf(store, { proposal, task }, plan);
  view.labels = await labelsOf(store, view);
  proposal.meta.security = withLabels(proposal.meta.security, view.labels);
  return view;
}

const withLabels = (present = [], labels) =>
  some([...present, ...labels.filter(({ system, code }) => !present.some((each) => each.system === system && each.code === code))]);

function checkSubmittable(view) {
  checkNotBlocked(view);
  if (!view.patient) refuse("blocked", "It concerns no patient.");
}

/** A Task that describes this version of its proposal, with a new expiry. */
function describing(store, task, stored, { proposal, labels, entries, grounds, risk }) {
  const end = new Date(Date.now() + DAYS_TO_EXPIRY * 86_400_000).toISOString();
  const security = withLabels(task.meta?.security, labels);
  const dated = { ...task, meta: security ? { ...task.meta, security } : task.meta, restriction: { ...task.restriction, period: { end } } };
  const tiered = withItems(withDemands(dated, entries), "input", "risk-tier", [{ valueCoding: coding("risk-tier", risk) }]);
  return withGrounds(hosted({ task: tiered, stored, proposal }), asCited(store, proposal, grounds));
}

const crediting = (task, role, reference) => (reference ? adding(task, "input", role, { valueReference: { reference } }) : task);

/** The open Tasks of the proposals that this one replaces. */
async function predecessorsOf(store, { proposal, patient }) {
  const names = extensionValues(proposal.meta, "proposal-replaces").map((uri) => store.local(uri)).filter(Boolean);
  const tasks = (await Promise.all(names.map((focus) => store.find("Task", { focus })))).flat();
  if (names.some((name) => !tasks.some(({ focus }) => store.local(focus.reference) === name))) refuse("blocked", "The proposal that it replaces is missing.");
  if (tasks.some((task) => APPLIED.includes(stateOf(task)))) refuse("wrong-state", "The proposal that it replaces has been applied.");
  if (tasks.some((task) => store.local(task.for?.reference) !== patient)) refuse("blocked", "The proposal that it replaces is another patient's.");
  return tasks.filter(isOpen);
}

const close = (store, { id }, state) =>
  repeating(async () => {
    const review = await readReview(store, id);
    checkOneServer(review.task);
    if (APPLIED.includes(stateOf(review.task))) refuse("wrong-state", "The proposal that it replaces has been applied.");
    if (isOpen(review.task)) await store.update(inState(hosted(review), state));
  });

/** The digest without what each host adds in its own way. */
const substanceOf = ({ meta, entry = [], ...rest }) => proposalDigest({
  ...rest,
  meta: withExtensions(withExtensions(meta, "proposal-summary", []), "proposal-author", []),
  entry: entry.map((each) => withExtensions(each, "entry-intent", [])),
});

/** The answer for a Task that is already there, if it is of the same proposal. */
async function alreadyQueued(store, task, proposal) {
  const stored = await readFocus(store, task);
  const queued = proposalIn(stored);
  if (!queued || substanceOf(queued) !== substanceOf(proposal)) refuse("duplicate-review", "The proposal is in the queue with other content.");
  return { task, stored, digest: proposalDigest(queued) };
}

export async function submit({ store, caller }, received, owner) {
  const view = await prepare(store, received);
  const { proposal } = view;
  const tasks = await tasksOf(store, proposal.identifier);
  const isSynchronous = (task) => inputs(task, "synchronous").includes(true);
  if (tasks.some((task) => APPLIED.includes(stateOf(task)) || (isSynchronous(task) && RUNNING.includes(stateOf(task))))) {
    refuse("duplicate-review", "The proposal has been applied, or is running.");
  }
  const queued = tasks.find((task) => isOpen(task) && !isOverdue(task) && !isSynchronous(task));
  if (queued) return alreadyQueued(store, queued, proposal);
  checkSubmittable(view);
  const predecessors = await predecessorsOf(store, view);
  for (const task of tasks.filter(isOpen)) await close(store, task, isOverdue(task) ? "expired" : "superseded");
  const stored = await storeProposal(store, proposal, view.patient);
  const author = extensionValues(proposal.meta, "proposal-author")[0] ?? caller;
  const bare = {
    resourceType: "Task", intent: "proposal", focus: referTo(stored), for: { reference: view.patient }, basedOn: some(predecessors.map(referTo)),
    requester: author && { reference: author }, owner, authoredOn: now(), lastModified: now(),
  };
  const described = describing(store, crediting(crediting(bare, "author", author), "author", caller), stored, view);
  const unless = { identifier: tokenOf(proposal.identifier), status: "draft,requested,accepted,in-progress" };
  const task = await store.create(inState(described, predecessors.length ? "draft" : "pending-review"), unless);
  const answer = await alreadyQueued(store, task, proposal);
  for (const predecessor of predecessors) await close(store, predecessor, "superseded");
  return stateOf(task) === "draft" ? { ...answer, task: await store.update(inState(task, "pending-review")) } : answer;
}

export async function revise({ store, caller }, received, owner, id) {
  const revisable = async () => {
    const review = await readReview(store, id);
    const state = stateOf(review.task);
    checkHostFits(review.task);
    if (!isOpen(review.task) && state !== "rejected") refuse("wrong-state", `The Task is ${state}.`);
    return review;
  };
  const earlier = await revisable();
  const view = await prepare(store, received, earlier.task);
  checkSubmittable(view);
  if (view.patient !== store.local(earlier.task.for?.reference)) refuse("blocked", "A revision is for the same patient.");
  const predecessors = (await predecessorsOf(store, view)).filter((task) => task.id !== id);
  // A running attempt is fenced off first, or it could commit after the new version is stored.
  if (stateOf(earlier.task) === "executing") await returnToReview(store, earlier.task, new Refusal("stale-view", "It is being revised.").outcome);
  const stored = await storeProposal(store, view.proposal, view.patient, earlier.stored);
  for (const predecessor of predecessors) await close(store, predecessor, "superseded");
  const authors = authorsOf(store, earlier);
  const role = isPerson(caller) && !(await isAmong(store, caller, authors)) ? "editor" : "author";
  const task = await repeating(async () => {
    const { task: current } = await revisable();
    // The earlier version's author stays one, even if the new version names another.
    const credited = crediting(authors.reduce((each, author) => crediting(each, "author", author), current), role, caller);
    const revised = withItems(describing(store, credited, stored, view), "output", "decision", []);
    const basedOn = some([...(current.basedOn ?? []), ...predecessors.map(referTo)]);
    return store.update({ ...inState(revised, "content-revised"), basedOn, statusReason: undefined, owner: owner ?? current.owner });
  });
  return { task, stored, digest: view.digest };
}
