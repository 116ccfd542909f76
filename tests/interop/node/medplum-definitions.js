import { indexSearchParameterBundle, indexStructureDefinitionBundle } from '@medplum/core';
import { readJson } from '@medplum/definitions';

/** Teach Medplum R4's types, which is all that its validator needs. */
export function indexTypes() {
  indexStructureDefinitionBundle(readJson('fhir/r4/profiles-types.json'));
  indexStructureDefinitionBundle(readJson('fhir/r4/profiles-resources.json'));
}

export function indexSearchParameters() {
  indexSearchParameterBundle(readJson('fhir/r4/search-parameters.json'));
}
