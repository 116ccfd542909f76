// Medplum's validateResource on plain R4: {content} in, {issues, seconds} out.
// Or {contents} in, and out the {seconds} that each took from its bytes.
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

function secondsFromBytes(bytes) {
  const start = performance.now();
  issuesOf(JSON.parse(bytes.toString()));
  return (performance.now() - start) / 1000;
}

indexTypes();
await answerLines(({ content, contents }) => {
  if (contents) return { seconds: contents.map((each) => Buffer.from(each)).map(secondsFromBytes) };
  const resource = JSON.parse(content);
  const start = performance.now();
  const issues = issuesOf(resource);
  return { issues, seconds: (performance.now() - start) / 1000 };
});
