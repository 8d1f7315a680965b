// Words as a search compares them.

/** A form in which case, accents and ö against oe make no difference. @param {string} words */
export const folded = (words) =>
  words
    .toLowerCase()
    .replace(/[äöüß]/g, (letter) => ({ ä: "ae", ö: "oe", ü: "ue" })[letter] ?? "ss")
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
