// The try-it page. What the reader types reaches the page only as text, and the network never.
const [editor, picker, verdict, findings, plan] = ["proposal", "example", "verdict", "findings", "plan"].map(
  (id) => document.getElementById(id),
);
const worker = new Worker(new URL("try-it-worker.js", import.meta.url), { type: "module" });
let judging = null; // The text that the worker is busy with.
let broken = false;
let pause;
let planAddress;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function say(state, headline) {
  verdict.dataset.state = state;
  verdict.textContent = headline;
}

function goTo(line) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  editor.scrollTop = (line - 4) * parseFloat(getComputedStyle(editor).lineHeight);
}

function finding(issue) {
  const head = element("p", {}, element("span", { className: `badge ${issue.severity}` }, issue.severity), " ");
  head.append(issue.link ? element("a", { href: issue.link, target: "_blank" }, issue.rule) : issue.rule, " ");
  if (issue.line) head.append(element("button", { onclick: () => goTo(issue.line) }, `line ${issue.line}`), " ");
  if (issue.path) head.append(element("code", {}, issue.path));
  const hint = issue.hint ? [element("p", { className: "muted" }, ...prose(issue.hint))] : [];
  return element("div", { className: "finding" }, head, element("p", {}, ...prose(issue.message)), ...hint);
}

function check() {
  if (judging === null && !broken) worker.postMessage((judging = editor.value));
}

// A verdict never stands beside text that it was not given for.
function outdate() {
  if (verdict.dataset.state !== "loading" && !broken) say("checking", "Checking…");
}

worker.onmessage = ({ data: result }) => {
  const outdated = judging !== editor.value;
  judging = null;
  if (outdated) return check();
  say(result.state, result.headline);
  findings.replaceChildren(...result.issues.map(finding));
  plan.hidden = !result.plan;
  // With srcdoc, the plan's own links would lead back to this page.
  URL.revokeObjectURL(planAddress);
  planAddress = URL.createObjectURL(new Blob([result.plan ?? ""], { type: "text/html;charset=utf-8" }));
  plan.contentWindow.location.replace(planAddress);
};

worker.onerror = () => {
  broken = true;
  say("broken", "Python could not be loaded. Reload the page, or check that the site's try-it folder was published.");
};

async function open(path) {
  outdate();
  const response = await fetch(`examples/${path}`);
  const text = await response.text();
  if (picker.value !== path) return;
  if (!response.ok) return say("broken", `The example could not be loaded: HTTP ${response.status}.`);
  editor.value = text;
  editor.scrollTop = 0;
  check();
}

editor.addEventListener("input", () => {
  picker.value = "";
  outdate();
  clearTimeout(pause);
  pause = setTimeout(check, 300);
});
picker.addEventListener("change", () => open(picker.value));

const asked = new URLSearchParams(location.search).get("example");
if (asked && [...picker.options].some((option) => option.value === asked)) picker.value = asked;
if (location.protocol === "file:") worker.onerror();
else open(picker.value);
