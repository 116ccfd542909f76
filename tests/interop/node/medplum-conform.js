// Medplum's validator and patch engine behind the protocol of `conform validator --command`.
// The argument is a JSON file that lists the guide's StructureDefinitions.
import { readFileSync } from 'node:fs';
import {
  OperationOutcomeError,
  fhirpathPatchTypedValue,
  parseFhirPathPatchParameters,
  toTypedValue,
  validateResource,
} from '@medplum/core';
import { answerLines } from './lines.js';
import { indexTypes } from './medplum-definitions.js';

indexTypes();
const profiles = JSON.parse(readFileSync(process.argv[2], 'utf8'));

function issuesOf(resource, url) {
  try {
    return validateResource(resource, { profile: profiles.find((each) => each.url === url) });
  } catch (error) {
    if (error instanceof OperationOutcomeError) return error.outcome.issue;
    throw error;
  }
}

const answers = {
  validation({ resource, profile }) {
    const issues = issuesOf(resource, profile);
    const rules = issues.map((issue) => /^Constraint (\S+)/.exec(issue.details?.text)?.[1]);
    return { valid: issues.every((issue) => issue.severity !== 'error'), rules, issues };
  },
  patch({ resource, patch }) {
    try {
      fhirpathPatchTypedValue(toTypedValue(resource), parseFhirPathPatchParameters(patch));
      return { resource };
    } catch {
      return { error: true };
    }
  },
};

await answerLines(({ kind, input }) => answers[kind]?.(input) ?? { unsupported: true });
