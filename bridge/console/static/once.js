// Keeps a double click, or a held key, from doing a thing twice.

/**
 * The second click may land on another button by then, such as the next question's answer.
 * So it is the click that is dropped, whatever it hits. A button with `data-repeats` takes each click.
 */
export function dropRepeats() {
  /** @param {Event} event */
  const drop = (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("button:not([data-repeats])")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && drop(event), { capture: true });
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), {
    capture: true,
  });
}
