// Medplum's validateResource on plain R4: {content} in, {issues, seconds, parseSeconds} out.
import { OperationOutcomeError, validateResource } from '@medplum/core';
import { answerLines } from './lines.js';
import { indexTypes } from './medplum-definitions.js';

function issuesOf(resource) {
  try {
    return validateResource(resource);
  } catch (error) {
    if (error instanceof OperationOutcomeError) return error.outcome.issue;
    throw error;
  }
}

indexTypes();
await answerLines(({ content }) => {
  const received = performance.now();
  const resource = JSON.parse(content);
  const start = performance.now();
  const issues = issuesOf(resource);
  const seconds = (performance.now() - start) / 1000;
  return { issues, seconds, parseSeconds: (start - received) / 1000 };
});
