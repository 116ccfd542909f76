// From the claim to the commit and its verification: steps 4 to 7 of an approval.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parse, same, withoutBookkeeping, write } from "./json.js";
import { writes } from "./plan.js";
import { duplicatesOf } from "./policy.js";
import { checkProbeLeftNothing } from "./probes.js";
import { attemptAudit, deletionAudits, provenanceOf } from "./provenance.js";
import { adding, APPLIED, coding, containing, extensionValues, finding, inState, isOverdue, nameOf, now, outputs, RUNNING, stateOf } from "./records.js";
import { Refusal, refuse } from "./refusal.js";
import { pinOf, repeating, StoreError } from "./store.js";
import { identifierOf, readReview, returnToReview, tasksOf } from "./stored.js";
import { checkNotBlocked, viewOf } from "./view.js";

const ATTEMPTS = 4;
const RESULTS = { "store-rejected": "invalid", forbidden: "forbidden", unauthenticated: "forbidden", "store-unavailable": "transient",
  "unsafe-store": "unsafe-store", "outcome-unknown": "unsafe-store" };
const outcomeOf = (findings) => ({
  resourceType: "OperationOutcome",
  issue: findings.map(({ severity, text }) => ({ severity, code: "informational", details: { text } })),
});

export const endsWith = (store, task, decision) => store.local(outputs(task, "decision").at(-1)?.reference) === nameOf(decision);

async function checkNoRival(store, { task, stored, proposal }) {
  const { system, code } = coding("proposal-record", "execution");
  for (let wait = 100; wait < 10_000; wait *= 2) {
    const tasks = await tasksOf(store, identifierOf(proposal), nameOf(stored));
    if (tasks.some((each) => each.id === task.id && each.meta.versionId === task.meta.versionId)) {
      const executions = await store.find("Provenance", { entity: nameOf(stored), _tag: `${system}|${code}` });
      const rival = tasks.some((each) => each.id !== task.id && [...RUNNING, ...APPLIED].includes(stateOf(each)));
      return (rival || executions.length) && refuse("duplicate-review", "The proposal has run, or is running, under another Task.");
    }
    if (pinOf(await store.get(nameOf(task))) !== pinOf(task)) throw new StoreError(409);
    await sleep(wait);
  }
  return refuse("store-unavailable", "The Store's searches do not catch up with its writes.");
}

async function planAgain(store, { task, hash, labels }) {
  const view = await viewOf(store, { ...(await readReview(store, task.id)), task, labels });
  if (isOverdue(task)) refuse("expired", "The proposal has expired.");
  if (view.hash !== hash) refuse("stale-view", "Something changed after the view. Look at it again.");
  checkNotBlocked(view);
  return view;
}

/** The entries that write, with each create before those that refer to it, where it can be. */
function inSendingOrder(entries) {
  const creates = entries.filter(({ outcome }) => outcome === "create");
  const [seen, ordered] = [new Set(), []];
  const place = (entry) => {
    if (seen.has(entry)) return;
    seen.add(entry);
    creates.filter(({ fullUrl }) => write(entry.after).includes(fullUrl)).forEach(place);
    ordered.push(entry);
  };
  creates.forEach(place);
  return [...ordered, ...["update", "delete"].flatMap((outcome) => entries.filter((entry) => entry.outcome === outcome))];
}

function transactionOf(store, view, approvals, audits) {
  const post = (resource, fullUrl = `urn:uuid:${randomUUID()}`) => ({ fullUrl, resource, request: { method: "POST", url: resource.resourceType } });
  const put = (resource, read) =>
    ({ fullUrl: `${store.base}/${nameOf(read)}`, resource, request: { method: "PUT", url: nameOf(read), ifMatch: pinOf(read) } });
  const changes = inSendingOrder(view.entries).map(({ outcome, request, fullUrl, before, after }) =>
    outcome === "create" ? post(after, fullUrl) : outcome === "update" ? put(after, before) : { request });
  const provenance = post(provenanceOf(store, view, approvals));
  const applied = adding(inState(view.task, "applied"), "output", "provenance", { valueReference: { reference: provenance.fullUrl } });
  return [...changes, provenance, ...audits.map((audit) => post(audit)), put({ ...applied, lastModified: now() }, view.task)];
}

/** Step 7. The Provenance says what was written, even if the reply was lost. */
async function verify(store, view, response, findings) {
  const written = [];
  const warn = (text) => findings.push(finding("warning", text));
  if (response?.entry?.some((entry) => !/^2/.test(entry.response?.status))) warn("The Store reports that an entry of the transaction failed.");
  try {
    const provenance = await store.get(store.local(outputs(await store.get(nameOf(view.task)), "provenance")[0].reference));
    const nameAt = ({ index, target }) =>
      target ?? store.local(provenance.target.find((each) => extensionValues(each, "proposal-entry")[0]?.text === `${index}`).reference);
    const resolved = (after) => parse(view.entries.filter(writes).reduce((text, entry) => text.replaceAll(entry.fullUrl, nameAt(entry)), write(after)));
    for (const entry of view.entries.filter(writes)) {
      const [target, record] = [nameAt(entry), await store.read(nameAt(entry))];
      const expected = entry.after && { ...resolved(entry.after), id: target.split("/")[1] };
      written.push({ index: entry.index, target, version: record?.meta.versionId });
      if (!same(withoutBookkeeping(record), withoutBookkeeping(expected))) warn(`${target} is not as it was approved.`);
      for (const duplicate of record ? await duplicatesOf(store, record) : []) warn(`${nameOf(duplicate)} may duplicate ${target}.`);
    }
  } catch {
    warn("The changes were made, but could not all be read back.");
  }
  await repeating(async () => {
    const task = containing(await store.get(nameOf(view.task)), "transaction-response", response);
    await store.update(findings.length ? containing(task, "outcome", outcomeOf(findings)) : task);
  }).catch(() => warn("The Store's response could not be kept on the Task."));
  return { state: "applied", written, findings };
}

/** What the Task's outcome has to say where the Store refuses AuditEvents. */
const auditFindings = ({ entries }) => [
  "The Store refuses AuditEvents. The result is applied.",
  ...entries.filter(({ outcome }) => outcome === "delete").map(({ target, before }) => `${target} was deleted at version ${before.meta.versionId}.`),
].map((text) => finding("information", text));

const succeeded = (response) => response.entry?.every((entry) => /^2/.test(entry.response?.status));

/** Execute the view of a Task that has just been claimed. The last of the approvals is the caller's. */
export async function execute(store, view, caller, approvals) {
  let [audited, sent, returning, perhapsReturned] = [true, false, false, false];
  let response, failure;
  const unreachable = (error) => (sent ? refuse("outcome-unknown", "The changes were sent. The Task will tell whether they were made.") : Promise.reject(error));
  const committed = () => verify(store, view, response, audited ? [] : auditFindings(view));

  async function attempt() {
    await checkNoRival(store, view);
    await checkProbeLeftNothing(store, view.task);
    const current = await planAgain(store, view);
    const audits = audited ? [attemptAudit(view, caller, "applied"), ...deletionAudits(current, caller)] : [];
    sent = true;
    response = await store.transact(transactionOf(store, current, approvals, audits));
    if (!succeeded(response)) refuse("outcome-unknown", "The Store accepted the transaction, but not each of its entries.");
  }

  for (let tries = 1; tries <= 2 * ATTEMPTS; tries++) {
    if (!returning) {
      failure = await attempt().catch((error) => (error instanceof Refusal ? error : unreachable(error)));
      if (!failure) return committed();
    }
    view.task = await store.get(nameOf(view.task)).catch(unreachable);
    const state = endsWith(store, view.task, approvals.at(-1)) && stateOf(view.task);
    if (state === "applied") return committed();
    if (!returning) {
      const result = failure.answer === 0 ? "unknown" : (RESULTS[failure.code] ?? "conflict");
      // The failure is also told on the Task, so its audit may be lost.
      const recorded = await store.create(attemptAudit(view, caller, result)).then(() => true, () => false);
      const refused = ["invalid", "forbidden"].includes(result);
      // Perhaps it was only the AuditEvents that the Store refused.
      if (refused && audited && !recorded) audited = false;
      else returning = refused || !(failure instanceof StoreError) || tries >= ATTEMPTS;
      if (result === "conflict" && returning && failure instanceof StoreError) failure = new Refusal("stale-view", "The Store keeps finding a conflict.");
    }
    if (state !== "executing") throw response || perhapsReturned ? failure : new Refusal("wrong-state", "Someone else moved the Task.");
    if (!returning) await failure.wait();
    else if (await returnToReview(store, view.task, failure.outcome).catch((error) => void (perhapsReturned = error.answer === 0))) throw failure;
  }
  return unreachable(failure);
}
