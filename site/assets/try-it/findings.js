// Findings as elements. What the reader typed reaches the page only as text.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

// `goTo` is called with the line and column that the reader picks.
export function finding({ severity, rule, link, path, message, hint, places, count, mixed }, goTo) {
  const [first, ...others] = places.map(([line, column]) =>
    element("button", { onclick: () => goTo(line, column) }, `line ${line}, column ${column}`),
  );
  const head = element("p", {}, element("span", { className: `badge ${severity}` }, severity), " ");
  head.append(link ? element("a", { href: link, target: "_blank" }, rule) : rule, " ", first ?? "", " ");
  if (path) head.append(element("code", {}, path));
  const made = element("div", { className: "finding" }, head, element("p", {}, ...prose(message)));
  if (hint) made.append(element("p", { className: "muted" }, ...prose(hint)));
  if (count > 1) {
    const times = `${count.toLocaleString("en")} times${mixed ? ", with various messages" : ""}`;
    const also = others.flatMap((place, index) => [index ? "; " : ". Also at ", place]);
    const unlisted = others.length && count > places.length ? ` and ${count - places.length} more` : "";
    made.append(element("p", { className: "muted" }, times, ...also, `${unlisted}.`));
  }
  return made;
}
