// A plan is the reviewer's own page in a frame. The frame grows to hold it, and takes the site's theme.
"use strict";

for (const frame of document.querySelectorAll("iframe.plan")) {
  // The plan follows the system's theme, which the reader may have overruled here.
  const paint = () => {
    const dark = document.body.dataset.mdColorScheme === "slate";
    frame.contentDocument?.documentElement?.style.setProperty("color-scheme", dark ? "dark" : "light");
  };

  const adopted = new WeakSet();
  const adopt = () => {
    const plan = frame.contentDocument;
    if (plan.readyState !== "complete" || adopted.has(plan)) return;
    adopted.add(plan);
    // Without this, the plan's own links would load this page in the frame.
    plan.head.append(Object.assign(plan.createElement("base"), { href: "about:srcdoc" }));
    paint();
    const fit = () => { frame.style.height = `${plan.documentElement.offsetHeight + 4}px`; };
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(plan.documentElement);
    fit();
  };

  new MutationObserver(paint).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  frame.addEventListener("load", adopt);
  adopt();
}
