// The guide's refusals.
import { concept } from "./records.js";

const CODES = {
  "400 invalid": ["bad-request"],
  "401 login": ["unauthenticated"],
  "403 forbidden": ["forbidden", "not-a-person", "own-proposal", "not-qualified"],
  "404 not-found": ["not-found"],
  "409 conflict": ["wrong-state", "expired", "stale-view"],
  "409 duplicate": ["duplicate-review"],
  "413 too-long": ["too-large"],
  "422 invalid": ["invalid-proposal"],
  "422 business-rule": ["blocked", "other-policy"],
  "422 not-supported": ["unsupported", "unsafe-store"],
  "422 processing": ["store-rejected"],
  "503 transient": ["store-unavailable"],
  "504 timeout": ["outcome-unknown"],
};

export class Refusal extends Error {
  constructor(code, text) {
    super(text);
    const [status, issueCode] = Object.keys(CODES).find((key) => CODES[key].includes(code)).split(" ");
    const issue = { severity: "error", code: issueCode, details: { ...concept("refusal", code), text } };
    Object.assign(this, { code, status: Number(status), outcome: { resourceType: "OperationOutcome", issue: [issue] } });
  }
}

export function refuse(code, text) {
  throw new Refusal(code, text);
}
