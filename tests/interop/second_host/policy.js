// This host's one policy, which asks for one reviewer. It has a URL only if the operator gives one.
import { distinct, same } from "./json.js";
import { coding, extension, extensionValues, items, sameCode, withItems } from "./records.js";
import { settings } from "./settings.js";

export const DAYS_TO_EXPIRY = 7;

const CLINICAL = ["AllergyIntolerance", "Appointment", "CarePlan", "CareTeam", "Communication", "CommunicationRequest", "Condition",
  "DiagnosticReport", "DocumentReference", "Flag", "Goal", "Immunization", "MedicationRequest", "MedicationStatement", "Observation",
  "Procedure", "ServiceRequest", "Task"];
const CONTACT_DETAILS = ["telecom", "address", "contact", "communication"];
const PROTECTED = ["meta", "implicitRules", "subject", "patient", "for"];

export const changedElements = (before, after) =>
  Object.keys({ ...before, ...after }).filter((key) => !same(before[key], after[key]));

const isReviewRecord = (record) =>
  (record?.resourceType === "Task" && record.intent === "proposal") ||
  (record?.resourceType === "DocumentReference" && record.type?.coding?.some(({ code }) => code === "envelope"));

/** Why a change is denied, if it is. A create has no `before`, and a delete no `after`. */
export function denial(type, before, after) {
  const changed = before && after && changedElements(before, after).map((key) => key.replace(/^_/, ""));
  if (isReviewRecord(before) || isReviewRecord(after)) return "The records of a review may not be changed.";
  if (type === "Patient" && changed?.every((key) => CONTACT_DETAILS.includes(key))) return undefined;
  if (!CLINICAL.includes(type)) return `Policy does not allow this change to a ${type}.`;
  return changed?.some((key) => PROTECTED.includes(key)) ? "Policy protects a record's subject and labels." : undefined;
}

export const riskOf = (method, type) => (method === "DELETE" || type === "MedicationRequest" ? "high" : "medium");

/** The Task with this policy's name and its demands on these entries, which are their tiers. */
export function withDemands(task, entries) {
  const present = items(task, "input", "required-risk-tier");
  const isRecorded = ({ url, risk }) => present.some((input) => input.valueCoding?.code === risk && extensionValues(input, "demand-scope").includes(url));
  const own = distinct(entries.map(({ request: { method, url } }) => ({ url, risk: riskOf(method, url.split("/")[0]) })));
  const added = own.filter((demand) => !isRecorded(demand)).map(({ url, risk }) =>
    ({ extension: [extension("demand-scope", { valueString: url })], valueCoding: coding("risk-tier", risk) }));
  const named = settings.policy ? withItems(task, "input", "policy", [{ valueUri: settings.policy }]) : task;
  return withItems(named, "input", "required-risk-tier", [...present, ...added]);
}

const isActiveOrder = (record) => record?.resourceType === "MedicationRequest" && record.status === "active";

export const areDuplicates = (a, b) =>
  isActiveOrder(a) && isActiveOrder(b) &&
  Boolean(a.medicationCodeableConcept?.coding?.some((drug) => b.medicationCodeableConcept?.coding?.some((other) => sameCode(drug, other))));

/** The patient's active orders for the same drug. */
export async function duplicatesOf(store, order) {
  const patient = isActiveOrder(order) && store.local(order.subject.reference);
  const active = patient ? await store.find("MedicationRequest", { patient, status: "active" }) : [];
  return active.filter((other) => other.id !== order.id && areDuplicates(order, other));
}

export const ordersTheSame = (a, b) =>
  ["intent", "doNotPerform", "dosageInstruction", "dispenseRequest", "substitution"].every((key) => same(a[key], b[key]));
