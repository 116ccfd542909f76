// Proof that the Store gives the guarantees on which an execution relies. A pass is remembered.
import { randomUUID } from "node:crypto";
import { nameOf, now, referTo } from "./records.js";
import { refuse } from "./refusal.js";
import { ignoring, pinOf } from "./store.js";

const PARTIAL = ["SUBSETTED", "REDACTED", "MASKED", "ABSTRED", "AGGRED", "ANONYED", "PSEUDED", "MAPPED"];
const PROBE = "Probe of a transaction that has to fail";
const proved = { transactions: false, deletes: false };

const failsOnPin = async (store, entries) => !(await store.transact(entries).catch(ignoring(409, 412)));

async function pinsUpdates(store, task, caller) {
  const probe = { resourceType: "Provenance", target: [referTo(task)], recorded: now(), activity: { text: PROBE }, agent: [{ who: { reference: caller } }] };
  return failsOnPin(store, [
    { fullUrl: `urn:uuid:${randomUUID()}`, resource: probe, request: { method: "POST", url: "Provenance" } },
    { resource: task, request: { method: "PUT", url: nameOf(task), ifMatch: 'W/"0"' } },
  ]);
}

/** The second half of the probe, for when searches have caught up with the claim. */
export async function checkProbeLeftNothing(store, task) {
  proved.transactions ||= !(await store.find("Provenance", { target: nameOf(task) })).some(({ activity }) => activity?.text === PROBE);
  if (!proved.transactions) refuse("unsafe-store", "The Store's transactions are not atomic.");
}

async function pinsDeletes(store) {
  const first = await store.create({ resourceType: "Basic", code: { text: "Probe" } });
  try {
    await store.update({ ...first, code: { text: "Probe, changed" } });
    return await failsOnPin(store, [{ request: { method: "DELETE", url: nameOf(first), ifMatch: pinOf(first) } }]);
  } finally {
    await store.send("DELETE", nameOf(first)).catch(ignoring(404, 410));
  }
}

export async function checkStoreIsSafe(store, { task, entries }, caller) {
  const isPartial = ({ meta }) => [...(meta.tag ?? []), ...(meta.security ?? [])].some(({ code }) => PARTIAL.includes(code));
  if (entries.some(({ outcome, before }) => outcome === "update" && isPartial(before))) {
    refuse("unsafe-store", "The Store shows only part of a target, and this host writes whole records.");
  }
  if (!proved.transactions && !(await pinsUpdates(store, task, caller))) refuse("unsafe-store", "The Store does not fail a transaction on a stale pin.");
  if (!entries.some(({ outcome }) => outcome === "delete")) return;
  proved.deletes ||= await pinsDeletes(store).catch(ignoring(403));
  if (!proved.deletes) refuse("unsafe-store", "The Store is not known to honour the pin of a DELETE. Change a status instead.");
}
