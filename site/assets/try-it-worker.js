// Runs the project's Python on Pyodide, away from the page's thread.
import { loadPyodide } from "../try-it/pyodide/pyodide.mjs";

async function start() {
  const [pyodide, response] = await Promise.all([
    loadPyodide(),
    fetch(new URL("../try-it/python.zip", import.meta.url)),
  ]);
  if (!response.ok) throw new Error(`python.zip: HTTP ${response.status}`);
  pyodide.unpackArchive(await response.arrayBuffer(), "zip");
  return pyodide.pyimport("fhir_proposals.publish.site.in_browser").judge;
}

const started = start();

onmessage = async ({ data: text }) => {
  try {
    postMessage(JSON.parse((await started)(text)));
  } catch (error) {
    postMessage({ state: "broken", headline: `The check could not run. ${String(error).trim().split("\n").pop()}`, issues: [] });
  }
};
