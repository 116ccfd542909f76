// fhirpath.js on R4: {expression, resource, base, variables} in, {result} out.
// With {subjects}, the result has a list for each node that this second expression selects.
import fhirpath from 'fhirpath';
import r4 from 'fhirpath/fhir-context/r4/index.js';
import { answerLines } from './lines.js';

const compiled = new Map();

function compile(expression, base) {
  const key = JSON.stringify([expression, base]);
  if (!compiled.has(key)) {
    // trace() would print among the replies.
    const options = { traceFn: () => {} };
    compiled.set(key, fhirpath.compile(base ? { base, expression } : expression, r4, options));
  }
  return compiled.get(key);
}

await answerLines(({ expression, resource, base, variables, subjects }) => {
  const environment = { resource, rootResource: resource, ...variables };
  const evaluate = (focus) => compile(expression, base)(focus, environment);
  if (!subjects) return { result: evaluate(resource) };
  const nodes = compile(subjects)(resource, environment, { resolveInternalTypes: false });
  return { result: nodes.map(evaluate) };
});
