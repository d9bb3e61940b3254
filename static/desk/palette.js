// Characters that the keyboard lacks.

import { $, field, fill, h } from "../lib/dom.js";
import { dialog } from "../lib/feedback.js";
import { grid } from "./parts.js";

const RECENT_KEY = "glyphann-palette";
const RECENT = 12;
const range = (first, last) =>
  String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, at) => first + at));
const SETS = {
  "Old type and marks": "ſꝛßæÆœŒþÞðÐȝƿꝑꝓꝗꝯꝰ⁊&ѣѢіІѳѲѵѴ‘’“”„‚«»‹›–—⸗·…†‡§¶⁂°′″£€¢×÷±½¼¾⅓⅔⅛¹²³ªº¡¿",
  Latin: range(0xc0, 0x24f) + range(0x1e00, 0x1eff),
  "Accents to add": range(0x300, 0x36f) + range(0x483, 0x487),
  Cyrillic: range(0x400, 0x4ff) + range(0xa640, 0xa66d),
  Greek: range(0x370, 0x3ff) + range(0x1f00, 0x1ffe),
  Armenian: range(0x531, 0x58a),
  Georgian: range(0x10a0, 0x10ff),
  Coptic: range(0x2c80, 0x2cb1) + range(0x3e2, 0x3ef),
  Glagolitic: range(0x2c00, 0x2c5e),
  Runic: range(0x16a0, 0x16f0),
  Phonetic: range(0x250, 0x2ff),
  "Signs and numbers": range(0x2010, 0x205e) + range(0x2070, 0x20bf) + range(0x2150, 0x2199),
};
const PRINTS = /^[\p{L}\p{M}\p{N}\p{P}\p{S}]$/u;

const remembered = () => ({
  recent: [],
  set: Object.keys(SETS)[0],
  ...JSON.parse(localStorage.getItem(RECENT_KEY)),
});
const remember = (more) => localStorage.setItem(RECENT_KEY, JSON.stringify({ ...remembered(), ...more }));

/** Let the user pick a character, and put it in the input in place of what is selected there. */
export async function palette(input) {
  const [start, end] = [input.selectionStart, input.selectionEnd];
  const code = h("input", { autocomplete: "off", placeholder: "U+017F" });
  const sets = h(
    "select",
    Object.keys(SETS).map((name) => h("option", { selected: name === remembered().set }, name)),
  );
  const keys = grid(".palette", "Characters", () => sets.focus());

  function key(character) {
    const title = `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    const onclick = () => ((code.value = title), code.form.requestSubmit());
    return h(
      "button",
      { type: "button", title, onclick },
      /\p{M}/u.test(character) ? `◌${character}` : character,
    );
  }

  function submit() {
    const number = Number.parseInt(code.value.trim().replace(/^U\+/i, ""), 16);
    const character = number >= 0 && number <= 0x10ffff ? String.fromCodePoint(number) : "";
    if (!PRINTS.test(character)) throw new Error("Pick a character, or give its number, such as U+017F.");
    return character;
  }

  sets.onchange = () => {
    remember({ set: sets.value });
    const characters = new Set([...remembered().recent, ...SETS[sets.value]]);
    fill(keys, [...characters].filter((character) => PRINTS.test(character)).map(key));
  };
  sets.onchange();
  const body = [
    h(".fields", field("Set, after those last used", sets), field("Or any code point", code)),
    keys,
  ];
  const picking = dialog({ title: "Characters", body, action: "Insert", submit });
  $("button", keys).focus();
  const picked = await picking;
  input.focus();
  if (!picked) return;
  remember({ recent: [...new Set([picked, ...remembered().recent])].slice(0, RECENT) });
  input.setRangeText(picked, /\p{M}/u.test(picked) ? end : start, end, "end"); // an accent adds to its letter
}
