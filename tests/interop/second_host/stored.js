// Proposals and their Tasks on the Store.
import { distinct, isObject, parse, proposalDigest, some, write } from "./json.js";
import { adding, APPLIED, concept, containing, coding, extensionValues, FULFILL, GUIDE, inputs, inState, nameOf, sameCode, stateOf, withItems } from "./records.js";
import { refuse } from "./refusal.js";
import { ignoring } from "./store.js";

export const identifierOf = (proposal) =>
  proposal.identifier ?? { system: `${GUIDE}/sid/proposal`, value: proposalDigest(proposal, "sha256:").split(":")[1] };

/** The proposal that a Bundle or an envelope holds, or undefined. */
export function proposalIn(stored) {
  if (stored?.resourceType !== "DocumentReference") return stored;
  try {
    const proposal = parse(Buffer.from(stored.content[0].attachment.data, "base64").toString());
    return isObject(proposal) ? proposal : undefined;
  } catch {
    return undefined;
  }
}

export async function readFocus(store, task) {
  const focus = store.local(task?.focus?.reference);
  const [applied] = task && APPLIED.includes(stateOf(task)) ? inputs(task, "proposal-version") : [];
  return /^(Bundle|DocumentReference)\//.test(focus) ? store.read(applied ? `${focus}/_history/${encodeURIComponent(applied)}` : focus) : undefined;
}

export async function readReview(store, id) {
  const task = await store.read(`Task/${id}`);
  const stored = task?.intent === "proposal" ? await readFocus(store, task) : undefined;
  const proposal = proposalIn(stored) ?? refuse("not-found", "That is not the review of a stored proposal.");
  return { task, stored, proposal };
}

export const tokenOf = ({ system = "", value }) => [system, value].map((text) => `${text}`.replace(/[\\|,$]/g, "\\$&")).join("|");

export async function tasksOf(store, identifier, focus) {
  const found = await Promise.all([store.find("Task", { identifier: tokenOf(identifier) }), focus ? store.find("Task", { focus }) : []]);
  return distinct(found.flat()).filter(({ intent }) => intent === "proposal");
}

const envelopeOf = (proposal, patient) => ({
  resourceType: "DocumentReference",
  meta: some(proposal.meta.security) && { security: proposal.meta.security },
  identifier: [proposal.identifier],
  status: "current",
  type: concept("proposal-record", "envelope"),
  subject: { reference: patient },
  content: [{ attachment: { contentType: "application/fhir+json", data: Buffer.from(write(proposal)).toString("base64") } }],
});

/** Store a proposal, or a new version of the `earlier` one, and read it back. */
export async function storeProposal(store, proposal, patient, earlier) {
  const forms = [proposal, envelopeOf(proposal, patient)].filter(({ resourceType }) => !earlier || earlier.resourceType === resourceType);
  for (const form of forms) {
    const sending = earlier ? store.update({ ...form, id: earlier.id, meta: { ...form.meta, versionId: earlier.meta.versionId } }) : store.create(form);
    const sent = await (form === forms.at(-1) ? sending : sending.catch(ignoring(400, 403, 404, 405, 422)));
    const stored = sent && (await store.read(nameOf(sent)));
    if (stored && proposalDigest(proposalIn(stored) ?? {}) === proposalDigest(proposal)) return stored;
  }
  return refuse("store-rejected", "The Store does not keep the proposal as it is.");
}

/** The Task as a host writes it, saying exactly what is under review. */
export function hosted({ task, stored, proposal }) {
  const [summary] = extensionValues(proposal.meta, "proposal-summary");
  const [reason] = extensionValues(proposal.meta, "proposal-reason");
  const codes = [FULFILL, coding("proposal-record", "review")].filter((code) => !task.code?.coding?.some((each) => sameCode(each, code)));
  const versioned = withItems(task, "input", "proposal-version", [{ valueId: stored.meta.versionId }]);
  return {
    ...withItems(versioned, "input", "proposal-digest", [{ valueString: proposalDigest(proposal) }]),
    identifier: distinct([...(task.identifier ?? []), identifierOf(proposal)]),
    code: { ...task.code, coding: [...(task.code?.coding ?? []), ...codes] },
    description: summary ?? task.description,
    reasonCode: reason && { ...task.reasonCode, text: reason },
  };
}

/** Move a Task back to review, after which no transaction that is on its way can commit. */
export function returnToReview(store, task, outcome) {
  const state = inputs(task, "synchronous").includes(true) ? "failed" : "pending-review";
  return store.update(containing(inState(task, state), "outcome", outcome));
}

export const listing = (task, decision) => adding(task, "output", "decision", { valueReference: { reference: nameOf(decision) } });
