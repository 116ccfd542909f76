// The dry run: what each entry would do to the chart as it is now.
import { assign, descendants, isA, isReference, isResourceType, root, structure } from "./elements.js";
import { copy, distinct, same } from "./json.js";
import { applyPatch, checkPatch } from "./patch.js";
import { BeyondCore, PatchError } from "./path.js";
import { isAttachmentUrl, linksIn, ownersOf } from "./patient.js";
import * as policy from "./policy.js";
import { extensions, finding, GUIDE, nameOf, partValues } from "./records.js";
import { pinOf } from "./store.js";
import { profileFaults, resourceFaults } from "./validate.js";

const WITHHELD = Symbol("withheld");

export const isBlocked = ({ outcome }) => ["conflict", "invalid", "denied"].includes(outcome);
export const writes = ({ outcome }) => ["create", "update", "delete"].includes(outcome);
const typeOf = ({ url }) => url.split("/")[0];

function entryFaults({ request, resource }) {
  if (!isResourceType(typeOf(request))) return [`R4 has no type ${typeOf(request)}.`];
  if (request.method !== "PATCH") return [];
  const faults = profileFaults(resource, "ChangeProposalPatch");
  try {
    if (!faults.length) checkPatch(typeOf(request), resource);
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    // A path beyond the subset may be valid, so it blocks only its entry.
    if (!(error instanceof BeyondCore)) faults.push(error.message);
  }
  return faults;
}

function isJson(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

function extensionFaults({ meta, entry }) {
  const urls = [meta, ...entry].flatMap((each) => each?.extension ?? []).map(({ url }) => url);
  const lookalikes = urls.filter((url) => structure(url)?.url.startsWith(GUIDE) && structure(url).url !== url);
  const expected = entry.flatMap((each) => extensions(each, "entry-expected-value")).flatMap((each) => partValues(each, "value"));
  return [...lookalikes.map((url) => `${url} is not this guide's URL.`), ...(expected.every(isJson) ? [] : ["An expected value is not JSON."])];
}

/** Why a Bundle is not a valid proposal. */
export function formFaults(proposal) {
  const faults = profileFaults(proposal, "ChangeProposalBundle");
  if (!faults.every((fault) => fault.endsWith("(cp-summary)"))) return faults;
  return [...faults, ...extensionFaults(proposal), ...proposal.entry.flatMap(entryFaults)];
}

function block(planned, outcome, text) {
  planned.findings.push(finding("error", text));
  return Object.assign(planned, { outcome });
}

function withRelativeReferences(store, record) {
  const result = copy(record);
  for (const node of linksIn(result).filter(isReference)) assign(node, store.relative(node.value));
  return result;
}

async function planEntry(store, { request, resource, fullUrl }, index) {
  const { method, url } = request;
  const planned = { index, request, fullUrl, findings: [], risk: policy.riskOf(method, typeOf(request)) };
  if (method === "POST") {
    const { id, _id, ...after } = withRelativeReferences(store, resource);
    const found = request.ifNoneExist ? await store.find(url, request.ifNoneExist) : [];
    if (found.length > 1) return block(planned, "conflict", "Several records have its identifier.");
    return Object.assign(planned, found.length ? existing(store, found[0]) : { outcome: "create", after });
  }
  const target = await store.read(url);
  Object.assign(planned, { target: url, before: target && withRelativeReferences(store, target) });
  if (!target) return method === "DELETE" ? { ...planned, outcome: "absent" } : block(planned, "conflict", `${url} is not there.`);
  if (pinOf(target) !== request.ifMatch) return block(planned, "conflict", `${url} has been edited since it was read.`);
  if (method === "DELETE") return { ...planned, outcome: "delete" };
  try {
    const after = withRelativeReferences(store, applyPatch(target, resource));
    return same(after, planned.before) ? { ...planned, outcome: "unchanged" } : { ...planned, outcome: "update", after };
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    return block(planned, "invalid", error.message);
  }
}

const existing = (store, record) =>
  ({ outcome: "exists", target: nameOf(record), before: withRelativeReferences(store, record), after: undefined });

function checkResult(planned) {
  const [fault] = planned.after ? resourceFaults(planned.after) : [];
  const denial = policy.denial(typeOf(planned.request), planned.before, planned.after);
  if (denial) block(planned, "denied", denial);
  else if (fault) block(planned, "invalid", fault);
}

async function checkDuplicates(store, planned, entries) {
  if (!planned.after || policy.areDuplicates(planned.after, planned.before)) return;
  const stays = (match) => !entries.some((other) => writes(other) && other.target === nameOf(match) && !policy.areDuplicates(other.after, match));
  const matches = (await policy.duplicatesOf(store, planned.after)).filter(stays);
  if (!matches.length) return;
  if (planned.outcome === "create" && matches.length === 1 && policy.ordersTheSame(planned.after, matches[0])) {
    Object.assign(planned, existing(store, matches[0]));
  } else block(planned, "conflict", `${matches.map(nameOf).join(" and ")} already orders this drug.`);
}

/** Put each record that already exists wherever a transaction would replace its urn:uuid. */
function pointAtExisting({ after }, entries) {
  for (const { fullUrl, target } of entries.filter(({ outcome }) => outcome === "exists")) {
    for (const node of descendants(root(after)).filter(({ value }) => value)) {
      if (node.type === "xhtml") assign(node, node.value.replace(new RegExp(`((?:href|src)=["'])${fullUrl}`, "g"), `$1${target}`));
      else if (node.value === fullUrl && (isReference(node) || (isA(node.type, "uri") && node.type !== "canonical"))) assign(node, target);
    }
  }
}

function contradicts(identifier, record) {
  const own = [record.identifier ?? []].flat().filter(({ system }) => system && system === identifier?.system);
  return own.length > 0 && own.every(({ value }) => value !== identifier.value);
}

async function checkLinks(store, planned, entries, patients) {
  const present = planned.before ? linksIn(planned.before).map(({ value }) => value) : [];
  for (const node of linksIn(planned.after).filter(({ value }) => !present.includes(value))) {
    const name = store.local(node.value);
    if (isAttachmentUrl(node) && !node.parent.value.data) planned.findings.push(finding("warning", `The content of an attachment is only at ${node.value}.`));
    if (!name) {
      if (isReference(node) && !/^(#|urn:uuid:|https?:\/\/)/.test(node.value)) block(planned, "invalid", `${node.value} is not a literal reference.`);
      continue;
    }
    const deleted = entries.some(({ outcome, target }) => outcome === "delete" && target === name);
    const record = !deleted && (await store.read(name).catch((error) => (error.answer === 403 ? WITHHELD : Promise.reject(error))));
    if (!record) block(planned, "invalid", `${name} will not exist.`);
    else if (record === WITHHELD) planned.findings.push(finding("warning", `${name} cannot be read, so it was not checked.`));
    else if (contradicts(node.parent.value.identifier, record)) block(planned, "invalid", `${name} has another identifier.`);
    else if (record.resourceType !== "Patient" && (await ownersOf(store, record)).patients.some((each) => !patients.includes(each))) {
      block(planned, "invalid", `${name} is another patient's.`);
    }
  }
}

async function patientsOf(store, planned) {
  const found = await Promise.all([planned.before, planned.after].filter(Boolean).map((record) => ownersOf(store, record)));
  if (found.some(({ withheld }) => withheld)) block(planned, "invalid", "The Store withholds whose record this is.");
  for (const other of new Set(found.flatMap(({ others }) => others))) planned.findings.push(finding("warning", `It also names ${other}.`));
  return found.flatMap(({ patients }) => patients);
}

function describe({ outcome, request, target, before, after }) {
  const changed = outcome === "update" ? `: ${policy.changedElements(before, after).sort().join(", ")}` : "";
  return `${target ?? request.url} (${outcome}${changed})`;
}

/** The `entries`, `patient`, `summary` and `findings` of a proposal that has a valid form. */
export async function dryRun(store, proposal) {
  const entries = await Promise.all(proposal.entry.map((entry, index) => planEntry(store, entry, index)));
  entries.filter(writes).forEach(checkResult);
  for (const planned of entries.filter(writes)) await checkDuplicates(store, planned, entries);
  const patients = distinct((await Promise.all(entries.map((planned) => patientsOf(store, planned)))).flat());
  for (const planned of entries.filter((each) => writes(each) && each.after)) {
    pointAtExisting(planned, entries);
    await checkLinks(store, planned, entries, patients);
  }
  for (const planned of entries) planned.summary = describe(planned);
  return {
    entries,
    patient: patients.length === 1 ? patients[0] : undefined,
    summary: `${entries.map(({ summary }) => summary).join("; ")}.`,
    findings: patients.length > 1 ? [finding("error", "It concerns several patients.")] : [],
  };
}

/** The plan of a stored proposal whose form is not valid, so that it can still be rejected. */
export function invalidPlan(proposal, faults) {
  const entries = [proposal.entry ?? []].flat().map((entry, index) => {
    const request = { url: `${entry?.request?.url}` };
    const target = entry?.request?.method === "POST" ? undefined : request.url;
    return block({ index, request, target, risk: "high", summary: "Not planned", findings: [] }, "invalid", faults[0]);
  });
  return { entries, summary: "It is not a valid proposal.", findings: faults.map((fault) => finding("error", fault)) };
}
