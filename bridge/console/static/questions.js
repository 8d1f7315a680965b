// Open questions, with their answers as buttons.

import { button, byId, fill, form, h, t } from "./dom.js";
import { clock } from "./order.js";

/** @import { State } from "./state.js" */
/** @import { Question } from "./types.js" */

/** @param {State} state */
export function startQuestions(state) {
  const panel = byId("questions");
  const tick = () => {
    for (const time of panel.querySelectorAll("time"))
      time.textContent = clock(Number(time.dataset.due) - state.steadyNow());
  };
  setInterval(tick, 1000);
  return () => {
    const { questions } = state.status;
    panel.hidden = !questions.length;
    fill(panel, questions, () => [h("h2", {}, t("questions")), questions.map((question) => card(state, question))]);
    tick();
  };
}

/** @param {State} state @param {Question} question */
function card(state, question) {
  const { id, dice, options, players, due } = question;
  /** @param {string} words */
  const answer = (words) => state.do(`answer #${id} ${words}`);
  const label = dice ? `${t("faces")}: ${dice[0]}${t("die", { sides: dice[1] })}` : t("number");
  return h(
    "div",
    { class: "question", role: "group", "aria-label": question.text },
    h("p", {}, question.text),
    (players.length > 0 || due) &&
      h(
        "small",
        {},
        players.length > 0 && `${t("question-for", { players: players.join(", ") })} `,
        due && h("time", { "data-due": due, "aria-hidden": true }),
      ),
    form(
      { class: "chips" },
      ({ typed }) => answer(typed ?? ""),
      options.map(([key, name]) =>
        button(name, () => answer(`"${key}"`), {
          class: key === question.default && "primary",
          "data-key": `${id} ${key}`,
        }),
      ),
      !options.length && [
        h("input", {
          name: "typed",
          "data-key": id,
          required: true,
          size: 10,
          placeholder: label,
          "aria-label": label,
        }),
        h("button", { "data-key": `${id} answer` }, t("answer")),
      ],
      dice && button(t("roll-for"), () => answer("auto"), { class: "primary", "data-key": `${id} auto` }),
      button(t("skip"), () => answer("skip"), { class: "quiet", "data-key": `${id} skip` }),
    ),
  );
}
