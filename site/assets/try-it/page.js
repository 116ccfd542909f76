// The try-it page. A verdict never stands beside text that it was not given for.
import { InBrowser, OnPreviewServer } from "./checkers.js";
import { Drafts } from "./drafts.js";
import { element, finding, prose } from "./findings.js";

const TYPING_PAUSE = 300;
const PATIENCE = 90_000;

const [workbench, editor, picker, chooser, verdict, result, findings, plan] = [
  "workbench", "proposal", "example", "file", "verdict", "result", "findings", "plan",
].map((id) => document.getElementById(id));
const checker = workbench.dataset.python === "pyodide" ? new InBrowser() : new OnPreviewServer();
const drafts = new Drafts(document.getElementById("drafts"));
let edition = 0; // Rises whenever the editor's text changes, or is about to.
let lastCheck = Promise.resolve();
let pause;

function say(state, headline, retry) {
  verdict.dataset.state = state;
  verdict.replaceChildren(...prose(headline));
  if (retry) verdict.append(" ", element("button", { onclick: retry }, "Try again"));
  result.hidden = true;
}

// Returns a test of whether the text is still the one that it is now.
function outdate() {
  const mine = ++edition;
  clearTimeout(pause);
  say("waiting", checker.waiting);
  return () => mine === edition;
}

function goTo(line, column) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
  const characters = [...(lines[line - 1] ?? "")];
  const upTo = (count) => start + characters.slice(0, count).join("").length;
  editor.focus();
  editor.setSelectionRange(upTo(column - 1), upTo(column + 79));
  editor.scrollTop = (line - 4) * parseFloat(getComputedStyle(editor).lineHeight);
}

function show(judged) {
  say(judged.state, judged.headline);
  findings.replaceChildren(...judged.findings.map((each) => finding(each, goTo)));
  // A frame that is out of the page while it changes adds no step to Back.
  plan.remove();
  Object.assign(plan, { hidden: !judged.plan, srcdoc: judged.plan ?? "" });
  result.append(plan);
  result.hidden = false;
}

function check() {
  const isCurrent = outdate();
  drafts.save(picker.value);
  const slow = setTimeout(() => isCurrent() && say("blocked", "There is no answer yet.", restart), PATIENCE);
  lastCheck = lastCheck.then(async () => {
    try {
      const judged = isCurrent() && (await checker.judge(editor.value));
      if (isCurrent()) show(judged);
    } catch (error) {
      if (isCurrent()) say("broken", `The check could not run. ${error.message}`, restart);
    }
    clearTimeout(slow);
  });
}

function restart() {
  checker.stop();
  open();
}

async function fetchExample(path) {
  const response = await fetch(`examples/${path}`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.text();
}

// Put what the menu names in the editor.
async function open() {
  const isCurrent = outdate();
  // Typing into the old text meanwhile would be filed under the new choice.
  editor.value = "";
  try {
    const text = drafts.get(picker.value)?.text ?? (await fetchExample(picker.value));
    if (!isCurrent()) return;
    editor.value = text;
    editor.scrollTop = 0;
    check();
  } catch (error) {
    if (isCurrent()) say("broken", `The example could not be loaded (${error.message}).`, open);
  }
}

function openFile(file) {
  const refuse = (cause) => {
    outdate();
    say("broken", `${file.name} ${cause}`);
  };
  const limit = Number(workbench.dataset.maxBytes);
  if (file.size > limit) return refuse(`is larger than the limit of ${limit / 2 ** 20} MB.`);
  const reader = new FileReader(); // Unlike file.text(), it follows a byte-order mark.
  reader.onerror = () => refuse("could not be read.");
  reader.onload = () => {
    if (/[\0\ufffd]/.test(reader.result)) return refuse("is not UTF-8 text. Save it as UTF-8.");
    picker.value = drafts.add(reader.result, file.name);
    open();
  };
  reader.readAsText(file);
}

editor.addEventListener("input", () => {
  if (!drafts.get(picker.value)) picker.value = drafts.add("");
  drafts.get(picker.value).text = editor.value;
  outdate();
  pause = setTimeout(check, TYPING_PAUSE);
});
editor.addEventListener("blur", () => drafts.save(picker.value));
picker.addEventListener("change", open);
chooser.addEventListener("change", () => {
  if (chooser.files.length) openFile(chooser.files[0]);
  chooser.value = ""; // So that the same file can be opened again once it is edited.
});
// Leaving may have cut off a download or a check.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && ["waiting", "broken"].includes(verdict.dataset.state)) restart();
});

if (checker instanceof InBrowser || (await OnPreviewServer.isThere())) {
  document.getElementById("needs-server").remove();
  workbench.hidden = false;
  const asked = history.state?.chosen ?? new URLSearchParams(location.search).get("example");
  if ([...picker.options].some((option) => option.value === asked)) picker.value = asked;
  open();
}
