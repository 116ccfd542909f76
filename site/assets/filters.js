// A form with data-filters narrows that table: a select by the rows' data, the box by their text.
// The filter lives in the URL, so that it can be sent to someone, and Back returns to it.
"use strict";

for (const form of document.querySelectorAll("form[data-filters]")) {
  const rows = [...document.getElementById(form.dataset.filters).tBodies[0].rows];
  const fields = [...form.querySelectorAll("[name]")];

  const matches = (row, { name, value }) =>
    name === "text"
      ? row.textContent.toLowerCase().includes(value.trim().toLowerCase())
      : !value || row.dataset[name].split(" ").includes(value);

  const apply = () => {
    for (const row of rows) row.hidden = !fields.every((field) => matches(row, field));
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };

  const toUrl = () => {
    const url = new URL(location);
    for (const { name, value } of fields) value ? url.searchParams.set(name, value) : url.searchParams.delete(name);
    // A row that the URL points at would undo the filter on the way back.
    if (rows.some((row) => row.hidden && `#${row.id}` === url.hash)) url.hash = "";
    history.replaceState(null, "", url);
  };

  const fromUrl = () => {
    const asked = new URLSearchParams(location.search);
    for (const field of fields) {
      field.value = asked.get(field.name) ?? "";
      if (field.selectedIndex < 0) field.value = "";
    }
    apply();
    // A link to a row must not lead to one that is filtered out.
    const row = rows.find((row) => row.hidden && `#${row.id}` === location.hash);
    if (row) {
      form.reset();
      apply();
      toUrl();
      row.scrollIntoView();
    }
  };

  form.addEventListener("input", () => {
    apply();
    toUrl();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", fromUrl);
  form.hidden = false;
  fromUrl();
}
