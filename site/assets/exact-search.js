// The theme's search splits an id into words, and so may rank store-11 above store-1.
// This puts first what has exactly the typed id, or describes exactly the typed option.
"use strict";
{
  const root = new URL("..", document.currentScript.src);
  const input = document.querySelector(".md-search__input");
  const exact = document.createElement("div");
  let index;

  // From disk nothing can be fetched, and the index is a script.
  const loadIndex = () =>
    new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src: new URL("search/search_index.js", root) });
      script.onload = () => resolve(window.__index);
      document.head.append(script);
    });

  const isNamed = (location, id) => {
    const [page, anchor] = location.toLowerCase().split("#");
    return anchor ? anchor === id && /[.-]/.test(id) : /^[A-Z]/.test(location) && page.replace(/^\w+-/, "") === `${id}.html`;
  };

  const named = (docs, id) =>
    docs.filter((doc) => isNamed(doc.location, id)).map((doc) => [doc, `Go to ${doc.location.split("#")[1] ?? input.value.trim()}`]);

  // A section that gives an option its argument defines it. Others only use it.
  const describing = (docs, option) => {
    const weight = ({ text }) =>
      text.split(RegExp(`${option}(?![\\w-])`)).length - 1 + 10 * RegExp(`${option} [A-Z]{1,12}\\b`).test(text);
    const title = (doc) => new DOMParser().parseFromString(doc.title, "text/html").body.textContent;
    return docs.filter(weight).sort((a, b) => weight(b) - weight(a)).map((doc) => [doc, `${option} in “${title(doc)}”`]);
  };

  const result = ([{ location }, heading]) => {
    const link = Object.assign(document.createElement("a"), { className: "md-search-result__link", tabIndex: -1 });
    link.href = new URL(location, root);
    // Enter follows the link whose article has the highest score.
    link.innerHTML = '<article class="md-search-result__article md-typeset" data-md-score="1e12"><h2></h2><p></p></article>';
    link.querySelector("h2").textContent = heading;
    link.querySelector("p").textContent = location.split("#")[0];
    return link;
  };

  input?.addEventListener("input", async () => {
    const { docs } = window.__index ?? (await (index ??= loadIndex()));
    const typed = input.value.trim().toLowerCase();
    const found = /^--\w[\w-]*$/.test(typed) ? describing(docs, typed) : named(docs, typed);
    exact.replaceChildren(...found.slice(0, 4).map(result));
    document.querySelector(".md-search-result").prepend(exact);
  });
  input?.form.addEventListener("reset", () => exact.replaceChildren());
  // The theme leaves its search dialog unnamed.
  document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
}
