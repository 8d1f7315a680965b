// Lists the weapons, cards or conditions, and edits the chosen one.

import { button, fill, form, h, t } from "./dom.js";
import { Draft, hasDraft } from "./drafts.js";
import { fieldRow, showsFormulas } from "./fields.js";
import { SaveBar } from "./save-bar.js";

/** @import { State } from "./state.js" */
/** @import { Editor, Entry } from "./types.js" */

/** @param {State} state @param {string} section */
export function editorSheet(state, section) {
  /** The key of the entry in the form; empty for a new one. @type {string | null} */
  let chosen = null;
  let rebuilt = 0;
  /** @param {string | null} key */
  const choose = (key) => {
    [chosen, rebuilt] = [key, rebuilt + 1];
    render();
  };
  const bar = new SaveBar(t("save-house-rules"), () => choose(chosen));
  const [list, holder] = [h("section", { class: "entries" }), h("div", { class: "with-bar" })];
  /** @param {string} key */
  const draftId = (key) => `${section} ${key}`;

  /** @param {Draft} draft @param {Entry} entry */
  async function save(draft, { key }) {
    const answer = await state.link.ask("save-entry", { section, key, values: draft.changes, formulas: showsFormulas() });
    if (!answer.refused) {
      draft.discard();
      await state.once(() => editorNow()?.entries.some((each) => each.key === answer.key));
      choose(answer.key);
    }
    bar.answered(answer);
  }

  /** @param {Draft} draft @param {Entry} entry */
  async function remove(draft, { key, values, origin }) {
    if (!confirm(t(`entry.confirm.${origin}`, { name: String(values.name) }))) return;
    const answer = await state.link.ask("remove-entry", { section, key });
    if (!answer.refused) {
      draft.discard();
      choose(origin === "own" ? null : key);
    }
    bar.answered(answer);
  }

  /** @param {Editor} editor @param {Entry} entry */
  function formFor({ fields }, entry) {
    const draft = new Draft(draftId(entry.key), entry.values);
    const shown = fields.filter(({ key, kind }) => kind !== "steps" || entry.values[key] || showsFormulas());
    const rows = shown.map((field) => {
      const changed = (/** @type {Entry["values"][string]} */ value) => {
        draft.set(field.key, value);
        bar.typed();
      };
      return fieldRow(field, draft.get(field.key), changed, { formula: entry.formulas.includes(field.key) });
    });
    const removable = entry.key && entry.origin !== "usual";
    const head = h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, String(entry.values.name) || t(`entry.new.${section}`)),
      removable && button(t(`entry.remove.${entry.origin}`), () => remove(draft, entry), { class: "quiet" }),
    );
    const sheet = h("section", { class: "stack sheet" }, head, h("div", { class: "settings" }, rows));
    return form({ class: "with-bar" }, () => save(draft, entry), sheet, bar.for(draft));
  }

  /** @param {Entry} entry @param {Entry} current */
  const listed = ({ key, values, origin }, current) =>
    h(
      "button",
      { type: "button", class: "listed", "data-key": key, "aria-pressed": key === current.key, onclick: () => choose(key) },
      String(values.name),
      hasDraft(draftId(key))
        ? h("span", { class: "tag warning" }, t("entry.unsaved"))
        : origin !== "usual" && h("span", { class: "tag" }, t(`entry.origin.${origin}`)),
    );

  const editorNow = () => state.rules.editors.find((each) => each.section === section);

  function render() {
    const editor = editorNow();
    if (!editor) return;
    const { entries, blank } = editor;
    const entry = chosen === "" ? blank : (entries.find(({ key }) => key === chosen) ?? entries[0] ?? blank);
    fill(list, [entries, entry.key, rebuilt], () => [
      button(`+ ${t(`entry.new.${section}`)}`, () => choose(""), { "aria-pressed": !entry.key }),
      entries.map((each) => listed(each, entry)),
    ]);
    fill(holder, [editor.fields, entry, showsFormulas(), rebuilt], () => [formFor(editor, entry)]);
  }

  return { element: h("div", { class: "editor" }, list, holder), render };
}
