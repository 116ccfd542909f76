// Runs the project's Python on Pyodide, away from the page's thread.
import { loadPyodide } from "../../try-it/pyodide/pyodide.mjs";

// Pyodide only logs a download that fails, and then waits for ever.
const download = fetch;
self.fetch = async (url, options) => {
  try {
    const response = await download(url, options);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Response(await response.arrayBuffer(), { headers: response.headers });
  } catch (error) {
    postMessage({ failure: `${String(url).split("/").pop()} could not be downloaded (${error.message}).` });
    throw error;
  }
};

async function start() {
  const [pyodide, response] = await Promise.all([loadPyodide(), fetch(new URL("../../try-it/python.zip", import.meta.url))]);
  pyodide.unpackArchive(await response.arrayBuffer(), "zip");
  return pyodide.pyimport("fhir_proposals.publish.site.workbench").bundled_workbench("chart");
}

let started;

onmessage = async ({ data: { text } }) => {
  try {
    postMessage({ result: JSON.parse((await (started ??= start())).judge(text)) });
  } catch (error) {
    const isOverflow = /call stack size|too much recursion/.test(error);
    postMessage({ failure: isOverflow ? "The text nests deeper than a browser can follow." : String(error).trim().split("\n").pop() });
  }
};
