// The theme's search splits an id into words, and so may rank store-11 above store-1.
// This puts first the rule, requirement, element or artifact that has exactly the typed id.
{
  const root = new URL("..", document.currentScript.src);
  const input = document.querySelector(".md-search__input");
  const exact = document.createElement("div");
  let index;

  const isNamed = (location, id) => {
    const [page, anchor] = location.toLowerCase().split("#");
    return anchor ? anchor === id && /[.-]/.test(id) : /^[A-Z]/.test(location) && page.replace(/^\w+-/, "") === `${id}.html`;
  };

  const result = ({ location }) => {
    const link = Object.assign(document.createElement("a"), { className: "md-search-result__link", tabIndex: -1 });
    link.href = new URL(location, root);
    // Enter follows the link whose article has the highest score.
    link.innerHTML = '<article class="md-search-result__article md-typeset" data-md-score="1e12"><h2></h2><p></p></article>';
    const [page, anchor] = location.split("#");
    link.querySelector("h2").textContent = `Go to ${anchor ?? input.value.trim()}`;
    link.querySelector("p").textContent = page;
    return link;
  };

  input?.addEventListener("input", async () => {
    index ??= fetch(new URL("search/search_index.json", root)).then((response) => response.json());
    const { docs } = await index;
    const id = input.value.trim().toLowerCase();
    exact.replaceChildren(...docs.filter((doc) => isNamed(doc.location, id)).slice(0, 4).map(result));
    document.querySelector(".md-search-result").prepend(exact);
  });
  input?.form.addEventListener("reset", () => exact.replaceChildren());
}
