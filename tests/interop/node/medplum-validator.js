// Medplum's validateResource on plain R4: {content} in, {issues, seconds} out.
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
  const resource = JSON.parse(content);
  const start = performance.now();
  const issues = issuesOf(resource);
  return { issues, seconds: (performance.now() - start) / 1000 };
});
