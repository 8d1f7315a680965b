// The GM's title and notes for an evening or a fight.

import { form, h, t } from "./dom.js";
import { Draft } from "./drafts.js";
import { SaveBar } from "./save-bar.js";

/** @import { State } from "./state.js" */
/** @import { Span } from "./types.js" */

/** @param {State} state @param {string} kind @param {Span} span @param {() => void} done After saving or discarding. */
export function captionForm(state, kind, span, done) {
  const first = span.first_entry;
  const draft = new Draft(`caption ${kind} ${first}`, { title: span.title, notes: span.notes, shared: span.notes_shared });
  const bar = new SaveBar(t("save"), done);
  const oninput = (/** @type {any} */ { target }) => {
    draft.set(target.name, target.type === "checkbox" ? target.checked : target.value);
    bar.typed();
  };
  const save = async () => {
    const answer = await state.link.ask("save-caption", { kind, first, ...draft.saved, ...draft.changes });
    if (answer.refused) return bar.answered(answer);
    draft.discard();
    done();
  };
  /** @param {string} name */
  const labelled = (name) => ({ name, placeholder: t(`caption.${name}`), "aria-label": t(`caption.${name}`) });
  return form(
    { id: "caption", oninput },
    save,
    h("input", { ...labelled("title"), value: draft.get("title"), maxlength: 120 }),
    h("textarea", { ...labelled("notes"), rows: 3 }, String(draft.get("notes"))),
    h(
      "div",
      { class: "row bar spread" },
      h(
        "label",
        { class: "check note" },
        h("input", { type: "checkbox", name: "shared", checked: draft.get("shared") }),
        t("caption.shared"),
      ),
      bar.for(draft),
    ),
  );
}
