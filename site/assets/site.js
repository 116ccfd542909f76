// What every page needs beyond the theme. Each page reads well without it.
"use strict";

// Whole resources are coloured here as they come into view. Colouring them all during the build
// would take longer than the rest of it, and make each page several times larger.
const TOKENS = {
  json: /(?<key>"(?:[^"\\]|\\.)*"(?=:))|(?<string>"(?:[^"\\]|\\.)*")|(?<literal>-?\d[\d.eE+-]*|true|false|null)/g,
  xml: /(?<key><\/?[\w:]+|\/?>)|(?<string>"[^"]*")/g,
  fsh: /(?<key>^[A-Z]\w+:|\b(?:contains|named|only|obeys|from|MS)\b)|(?<string>"(?:[^"\\]|\\.)*")|(?<literal>#[\w.-]+|\b\d+\.\.[\d*]*)/gm,
};

function colour(code) {
  const text = code.textContent;
  const coloured = document.createDocumentFragment();
  let end = 0;
  for (const match of text.matchAll(TOKENS[code.dataset.language])) {
    const token = document.createElement("span");
    token.className = `token-${Object.keys(match.groups).find((kind) => match.groups[kind])}`;
    token.textContent = match[0];
    coloured.append(text.slice(end, match.index), token);
    end = match.index + match[0].length;
  }
  coloured.append(text.slice(end));
  code.replaceChildren(coloured);
}

const inView = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inView.unobserve(target);
    colour(target);
  }
}, { rootMargin: "400px" });
document.querySelectorAll("code[data-language]").forEach((code) => inView.observe(code));

// A form with data-filters narrows that table: a select by the rows' data, the box by their text.
for (const form of document.querySelectorAll("form[data-filters]")) {
  const rows = [...document.getElementById(form.dataset.filters).tBodies[0].rows];
  const apply = () => {
    const { text, ...choices } = Object.fromEntries(new FormData(form));
    for (const row of rows) {
      row.hidden =
        !row.textContent.toLowerCase().includes(text.trim().toLowerCase()) ||
        Object.entries(choices).some(([name, value]) => value && !row.dataset[name].split(" ").includes(value));
    }
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A link to a row must not lead to one that is filtered out.
  addEventListener("hashchange", () => {
    const row = rows.find((row) => row.hidden && `#${row.id}` === location.hash);
    if (row) {
      form.reset();
      apply();
      row.scrollIntoView();
    }
  });
  form.hidden = false;
  apply();
}

// A plan is the reviewer's own page in a frame, which grows so that nothing in it is cut off.
for (const frame of document.querySelectorAll("iframe.plan")) {
  const follow = () => {
    const page = frame.contentDocument?.documentElement;
    if (page) new ResizeObserver(() => { frame.style.height = `${page.offsetHeight + 4}px`; }).observe(page);
  };
  frame.addEventListener("load", follow);
  follow();
}

// The theme leaves its search dialog unnamed, and wide tables out of the keyboard's reach.
document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
addEventListener("load", () => {
  const overflows = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  });
  document.querySelectorAll(".md-typeset__scrollwrap, .scrolls, pre > code").forEach((box) => overflows.observe(box));
});
