// The second step: the GM's own tokens beside our stats, and the fields from which those are read.

import { button, fill, form, h, select, t } from "../../console/static/dom.js";
import { busy, heading, section } from "./page.js";

/** @import { Page } from "./page.js" */
/** @import { Row, Sheets, Table } from "./types.js" */

const ASK_AGAIN_AFTER = 2000;

/** @param {Page} page */
export function startStats(page) {
  const [live, picker, additions] = [h("div", { class: "stack" }), h("div"), h("div", { class: "stack" })];
  /** For each table, whether its form is open. At first it is, unless the stats seem settled. @type {Map<string, boolean>} */
  const picking = new Map();
  /** @param {Table} table @param {boolean} open */
  const setPicking = (table, open) => {
    picking.set(table.name, open);
    page.render();
  };
  return () => {
    const { table } = page.standing;
    const box = section("stats", page.view === "table");
    if (!box || !table) return;
    const hasTokens = table.connected && table.counts.tokens > 0;
    const isDue = table.sheets.healthless || (table.mode === "watch" && !table.trial);
    if (hasTokens && !picking.has(table.name)) picking.set(table.name, isDue);
    const isOpen = hasTokens && Boolean(picking.get(table.name));
    fill(box, [table.connected, hasTokens, isOpen, table.sheets.healthless], () => [
      heading(2, t("stats.title"), hasTokens && !isOpen && !table.sheets.healthless),
      hasTokens
        ? [isOpen ? picker : live, additions]
        : h("p", { class: "note" }, t(table.connected ? "stats.no-tokens" : "after-connecting")),
    ]);
    fill(live, [table.name, table.sheets], () => [
      h("p", {}, t("stats.live")),
      valuesOf(table),
      table.sheets.unlimited.length > 0 &&
        h("p", { class: "warning" }, t("stats.unlimited", { tokens: table.sheets.unlimited.join(", ") })),
      h("div", { class: "buttons" }, button(t("stats.change"), () => setPicking(table, true))),
    ]);
    fill(picker, [table.name, table.ruleset, table.counts, isOpen], () => [
      isOpen && loaded(page, table, () => setPicking(table, false)),
    ]);
    fill(additions, [table.name, table.incomplete && !isOpen], () => [
      table.incomplete && !isOpen && offer(page, table),
    ]);
  };
}

/** @param {Table} table */
function valuesOf({ sheets, counts }) {
  const cell = (/** @type {string | number | null} */ value) =>
    h("td", { class: typeof value !== "number" && "warning" }, value ?? "–");
  return h(
    "div",
    { class: "scroll" },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, [t("stats.token"), ...sheets.stats].map((name) => h("th", {}, name)))),
      h(
        "tbody",
        {},
        sheets.rows.map(([name, ...values]) => h("tr", {}, h("th", {}, name), values.map(cell))),
        counts.tokens > sheets.rows.length && h("tr", {}, h("th", {}, "…")),
      ),
    ),
  );
}

/** The form, once the table has been read. Until then it says what is being waited for.
 * @param {Page} page @param {Table} table @param {() => void} close */
function loaded(page, table, close) {
  const holder = h("div", {}, h("p", { class: "note" }, t("working")));
  const read = async () => {
    const answer = await page.ask("read-sheets", { table: table.name });
    if (!answer.refused) return holder.replaceChildren(pickForm(page, table, answer, close));
    holder.replaceChildren(h("p", { class: "hint" }, answer.said.join(" ")));
    setTimeout(() => holder.isConnected && !page.stopped && read(), ASK_AGAIN_AFTER);
  };
  read();
  return holder;
}

/** @param {Row} row @param {Record<string, string>} picks */
function pickRow(row, picks) {
  const values = h("td");
  const options = row.options.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]));
  const choice = select(options, row.chosen, { "aria-label": row.name, onchange: show });
  function show() {
    picks[row.stat] = choice.value;
    const samples = row.options[choice.selectedIndex]?.values ?? "";
    const remark = choice.value === "proposed" ? "stats.proposed" : row.required && !samples && choice.value !== "by-name" && "stats.missing";
    values.replaceChildren(samples, remark ? h("small", { class: "warning" }, t(remark)) : "");
  }
  show();
  return h("tr", {}, h("th", {}, row.name), h("td", {}, choice), values);
}

/** @param {Row[]} rows @param {Record<string, string>} picks */
const pickTable = (rows, picks) =>
  h(
    "table",
    { class: "picks" },
    h("thead", {}, h("tr", {}, ["ours", "field", "values"].map((key) => h("th", {}, t(`stats.${key}`))))),
    h("tbody", {}, rows.map((row) => pickRow(row, picks))),
  );

/** @param {Page} page @param {Table} table @param {Sheets} sheets @param {() => void} close */
function pickForm(page, table, { types, states }, close) {
  /** @type {Map<string, Record<string, string>>} */
  const picks = new Map();
  const submit = h("button", { class: "primary" }, t("stats.accept"));
  /** @param {Record<string, string>} ticked */
  const save = async (ticked) => {
    const request = { table: table.name, picks: Object.fromEntries(picks), states: Object.keys(ticked) };
    if (!(await page.act("save-stats", request)).refused) close();
  };
  return form(
    { class: "stack" },
    (ticked) => busy(submit, () => save(ticked)),
    h("p", {}, t("stats.about")),
    types.map(({ name, tokens, rows }) => {
      /** @type {Record<string, string>} */
      const own = {};
      picks.set(name, own);
      const rest = rows.filter((row) => !row.main);
      return h(
        "div",
        {},
        types.length > 1 && h("h3", {}, t("stats.type", { name, tokens })),
        pickTable(rows.filter((row) => row.main), own),
        rest.length > 0 && h("details", {}, h("summary", {}, t("stats.more")), pickTable(rest, own)),
      );
    }),
    states.map(({ condition, text }) => tick(condition, text)),
    h("div", { class: "buttons" }, submit, button(t("cancel"), close, { class: "quiet" })),
  );
}

/** @param {string} name @param {string} label */
const tick = (name, label) => h("label", { class: "tick" }, h("input", { type: "checkbox", name, checked: true }), label);

/** Offers to give the campaign what it lacks, and names all of that first. @param {Page} page @param {Table} table */
function offer(page, table) {
  const holder = h("div");
  const look = async () => {
    const found = await page.act("find-missing", { table: table.name });
    const kinds = ["states", "properties"].filter((kind) => found[kind]?.length);
    if (!kinds.length) return;
    const submit = h("button", { class: "primary" }, t("add-missing"));
    /** @param {Record<string, string>} ticked */
    const add = async (ticked) => {
      const [states, properties] = ["states", "properties"].map((kind) => (ticked[kind] ? found[kind] : []));
      if (!(await page.act("add-missing", { table: table.name, states, properties })).refused) begin();
    };
    holder.replaceChildren(
      form(
        { class: "stack" },
        (ticked) => busy(submit, () => add(ticked)),
        kinds.map((kind) => tick(kind, t(`missing-${kind}`, { names: found.listed[kind] }))),
        h("div", { class: "buttons" }, submit, button(t("cancel"), begin, { class: "quiet" })),
      ),
    );
  };
  const begin = () => holder.replaceChildren(page.button(t("missing"), look));
  begin();
  return holder;
}
