// The foot of a form: what is not saved yet or what came of saving, with the buttons for both.

import { button, h, t } from "./dom.js";

/** @import { Draft } from "./drafts.js" */
/** @import { Answer } from "./types.js" */

/** It lasts while its form is rebuilt, since saving changes the rules and so the form. */
export class SaveBar {
  #outcome = h("p", { role: "status" });
  #save;
  #discard;
  /** @type {Draft | null} */
  #draft = null;

  /** @param {string} label @param {() => void} rebuild */
  constructor(label, rebuild) {
    this.#save = h("button", { class: "primary" }, label);
    this.#discard = button(
      t("discard"),
      () => {
        this.#draft?.discard();
        this.typed();
        rebuild();
      },
      { class: "quiet" },
    );
  }

  /** @param {Draft} draft */
  for(draft) {
    const isOther = draft.id !== this.#draft?.id;
    this.#draft = draft;
    if (isOther) this.typed();
    else this.#enable();
    return h("div", { class: "row bar" }, this.#outcome, this.#discard, this.#save);
  }

  typed() {
    const count = this.#draft?.size;
    [this.#outcome.className, this.#outcome.textContent] = ["note", count ? t("unsaved", { count }) : ""];
    this.#enable();
  }

  /** @param {Answer} answer */
  answered({ refused, said }) {
    this.#outcome.className = refused ? "warning" : "good";
    this.#outcome.textContent = said.length ? `${refused ? "⚠" : "✓"} ${said.join(" ")}` : "";
    this.#enable();
  }

  #enable() {
    this.#save.disabled = this.#discard.hidden = !this.#draft?.size;
  }
}
