// Conveniences only. The server makes each of these checks again.

const approval = document.querySelector("form.approval");

function whatIsLeft() {
  const chosen = [...approval.querySelectorAll("[name=group]")]
    .filter((box) => box.type === "hidden" || box.checked);
  const unconfirmed = chosen
    .flatMap((box) => [...box.closest(".group").querySelectorAll("[name=confirmed]:not(:checked)")])
    .map((box) => Number(box.value) + 1);
  if (!chosen.length) return "Tick at least one group.";
  if (!unconfirmed.length) return "";
  const numbers = new Intl.ListFormat("en").format(unconfirmed.map(String));
  return `First open and confirm change${unconfirmed.length > 1 ? "s" : ""} ${numbers}.`;
}

function showWhatIsLeft() {
  const left = whatIsLeft();
  approval.querySelector("button").disabled = Boolean(left);
  document.getElementById("still-to-do").textContent = left;
}

if (approval) {
  approval.addEventListener("change", showWhatIsLeft);
  // Enter on a tick box would send the form, and an approval should take its own button.
  approval.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.type === "checkbox") event.preventDefault();
  });
  showWhatIsLeft();

  // Each form takes along what is filled in on the other, in case the reviewer is asked again.
  const rejection = document.querySelector(".rejection form");
  for (const [form, other, fields] of [
    [approval, rejection, "[name=reason], [name=comment]"],
    [rejection, approval, "[name=offered], [name=group]:checked"],
  ]) {
    form.addEventListener("formdata", ({ formData }) => {
      for (const field of other.querySelectorAll(fields)) formData.append(field.name, field.value);
    });
  }
}

// A second click would hide the answer to the first.
for (const form of document.querySelectorAll("form[method=post]")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy === "true") event.preventDefault();
    form.ariaBusy = "true";
  });
}

// Back must show the review as it is now, and nothing at all after signing out.
addEventListener("pageshow", (event) => event.persisted && location.reload());
