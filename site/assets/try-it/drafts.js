// The reader's own texts. Each stays in the menu, so that choosing another loses nothing.
// They are kept with this entry of the tab's history, where Back and Reload find them.

export class Drafts {
  #group;
  #drafts;

  constructor(group) {
    this.#group = group;
    this.#drafts = [];
    for (const { name, text } of history.state?.drafts ?? []) this.add(text, name);
  }

  // Returns the new draft's value in the menu.
  add(text, name = `Your text ${this.#drafts.length + 1}`) {
    const key = String(this.#drafts.push({ name, text }) - 1);
    this.#group.append(new Option(name, key));
    this.#group.hidden = false;
    return key;
  }

  // Undefined for an example.
  get(key) {
    return this.#drafts[key];
  }

  save(chosen) {
    try {
      history.replaceState({ drafts: this.#drafts, chosen }, "");
    } catch {
      // More than the browser will keep. The menu still has every text.
    }
  }
}
