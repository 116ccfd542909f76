// Whose record a record is.
import { descendants, isReference, root } from "./elements.js";
import { nameOf } from "./records.js";

export const isAttachmentUrl = (node) => node.slot.element.path === "Attachment.url";

/** Each reference and attachment URL in a record. */
export const linksIn = (record) =>
  descendants(root(record)).filter((node) => node.value && (isReference(node) || isAttachmentUrl(node)));

const patientsAmong = (store, references) =>
  references.map((reference) => store.local(reference) ?? reference).filter((name) => /(^|\/)Patient\/[^/]+$/.test(name ?? ""));

function subjectsOf(store, record) {
  if (record.resourceType === "Patient") return record.id ? [nameOf(record)] : [];
  const actors = record.resourceType === "Appointment" ? (record.participant ?? []).map(({ actor }) => actor) : [];
  const named = [record.subject, record.patient, record.for, record.beneficiary, actors].flat();
  return patientsAmong(store, named.map((each) => each?.reference));
}

const mentionedIn = (store, record) => patientsAmong(store, linksIn(record).map(({ value }) => value));

/** A record's `patients`, the `others` that it names, and whether the Store `withheld` the answer. */
export async function ownersOf(store, record) {
  const [subjects, mentioned] = [subjectsOf(store, record), mentionedIn(store, record)];
  if (subjects.length) return { patients: subjects, others: mentioned.filter((name) => !subjects.includes(name)) };
  let withheld = false;
  for (const name of linksIn(record).map(({ value }) => store.local(value)).filter(Boolean)) {
    const neighbour = await store.read(name).catch((error) => (error.answer === 403 ? void (withheld = true) : Promise.reject(error)));
    const own = neighbour ? subjectsOf(store, neighbour) : [];
    mentioned.push(...(own.length || !neighbour ? own : mentionedIn(store, neighbour)));
  }
  return { patients: mentioned, others: [], withheld: withheld && !mentioned.length };
}
