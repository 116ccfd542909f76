// Colours listings, and shows where one goes on beyond its box. Each reads well without this.
"use strict";

// Whole resources are coloured here as they come into view. Colouring them all during the build
// would take longer than the rest of it, and make each page several times larger.
const TOKENS = {
  json: /(?<key>"(?:[^"\\]|\\.)*"(?=:))|(?<string>"(?:[^"\\]|\\.)*")|(?<literal>-?\d[\d.eE+-]*|true|false|null)/g,
  xml: /(?<key><\/?[\w:]+|\/?>)|(?<string>"[^"]*")/g,
  fsh: /(?<key>^[A-Z]\w+:|\b(?:contains|named|only|obeys|from|MS)\b)|(?<string>"(?:[^"\\]|\\.)*")|(?<literal>#[\w.-]+|\b\d+\.\.[\d*]*)/gm,
};

function coloured(text, language) {
  const parts = document.createDocumentFragment();
  let end = 0;
  for (const match of text.matchAll(TOKENS[language])) {
    const token = document.createElement("span");
    token.className = `token-${Object.keys(match.groups).find((kind) => match.groups[kind])}`;
    token.textContent = match[0];
    parts.append(text.slice(end, match.index), token);
    end = match.index + match[0].length;
  }
  parts.append(text.slice(end));
  return parts;
}

function colour(code) {
  const texts = [code, ...code.children].flatMap((parent) => [...parent.childNodes]);
  for (const text of texts.filter((node) => node instanceof Text)) {
    text.replaceWith(coloured(text.data, code.dataset.language));
  }
}

const inView = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inView.unobserve(target);
    colour(target);
  }
}, { rootMargin: "400px" });
document.querySelectorAll("code[data-language]").forEach((code) => inView.observe(code));

// A phone draws no scroll bar, so a listing that is cut says so.
function offerTheRest(box) {
  const button = Object.assign(document.createElement("button"), { className: "show-all" });
  button.textContent = `Show all ${box.textContent.split("\n").length} lines`;
  button.addEventListener("click", () => {
    box.classList.add("whole");
    box.focus({ preventScroll: true });
    button.remove();
  });
  box.after(button);
  const mark = box.querySelector("mark");
  if (mark) box.scrollTop = mark.offsetTop - Math.max(30, (box.clientHeight - mark.offsetHeight) * 0.7);
}

const cut = new ResizeObserver((entries) => {
  const boxes = entries.map((entry) => entry.target).filter((box) => box.scrollHeight > box.clientHeight + 1);
  for (const box of boxes) {
    cut.unobserve(box);
    offerTheRest(box);
  }
});
document.querySelectorAll("pre.source").forEach((box) => cut.observe(box));

// The theme leaves wide tables out of the keyboard's reach.
addEventListener("load", () => {
  const overflows = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  });
  document.querySelectorAll(".md-typeset__scrollwrap, .scrolls").forEach((box) => overflows.observe(box));
});
