// Edit a letter, add noise, and see each method's answer.

import { $, count, fill, h, percent, table } from "../lib/dom.js";
import { drawChance, networkAnswer, templateAnswer, withNoise } from "./methods.js";
import { edit, glyph } from "./pixels.js";

// `letters` are those in use, whose bitmaps are edited in place. `known` are those that the methods choose among.
let view = null;
let chosen = null; // a letter's name
let chance = null;

/**
 * `letters` and `originals` are {names, width, bitmaps}: as edited, and as they were loaded.
 * `trained` is the last run's {letters, networks}, if it was of these letters. `edited()` is called at each edit.
 */
export function showBench({ letters, originals, trained, noise, edited }) {
  const pixels = letters.bitmaps[0].length;
  view = { letters, known: trained?.letters ?? originals, trained, noise, edited };
  if (!letters.names.includes(chosen)) chosen = letters.names[0];
  if (chance?.turns.length !== pixels) chance = drawChance(pixels);
  $("#strength").max = Math.ceil(pixels / 2);
  const buttons = letters.names.map((name, place) =>
    h("button", { type: "button", title: name, onclick: () => choose(name) }, glyph(letters.bitmaps[place], letters.width)),
  );
  fill($("#letters"), buttons);
  choose(chosen);
}

const chosenPlace = () => view.letters.names.indexOf(chosen);
const differs = (place) => String(view.letters.bitmaps[place]) !== String(view.known.bitmaps[place]);

function choose(name) {
  chosen = name;
  for (const button of $("#letters").children) button.ariaPressed = String(button.title === name);
  edit($("#editor"), view.letters.bitmaps[chosenPlace()], view.letters.width, afterEdit);
  answerAll();
}

function afterEdit() {
  const { bitmaps, width } = view.letters;
  fill($("#letters").children[chosenPlace()], glyph(bitmaps[chosenPlace()], width));
  view.edited();
  answerAll();
}

function answerAll() {
  const { letters, known, trained, noise } = view;
  const strength = $("#strength").valueAsNumber;
  const input = withNoise(letters.bitmaps[chosenPlace()], noise, strength, chance);
  const kind = { added: "Ink added to", flipped: "Flips in", gaussian: "Gaussian noise, like flips in" }[noise];
  $("#amount").textContent = `${kind} ${count(strength, "pixel")} (${percent(strength / input.length, 0)})`;
  $("#shuffle").disabled = !strength;
  $("#undo").disabled = !differs(chosenPlace());
  fill($("#seen"), glyph(input, letters.width));

  const networks = Object.entries(trained?.networks ?? {});
  const rows = networks.map(([name, layers]) => row(name, networkAnswer(layers, input)));
  rows.splice(-1, 0, row("hamming", templateAnswer(known.bitmaps, input))); // before `fresh`, as in the report
  fill($("#answers"), table(["Method", "Answer", "Reliability"], rows));
  const state = stateInWords();
  if ($("#state").textContent !== state) $("#state").textContent = state;
}

function row(method, { winners, reliability }) {
  const { names, bitmaps, width } = view.known;
  const tied = winners.length > 1;
  const [tone, word] = !winners.includes(chosenPlace()) ? ["error", "wrong"] : tied ? ["warning", "tie"] : ["good", "right"];
  const said = winners.map((place) => names[place]).join(" or ");
  return [
    method,
    h(".row", glyph(bitmaps[winners[0]], width), h("strong", said), h(`span.badge.${tone}`, word)),
    h(".row", h("progress", { max: 1, value: reliability, "aria-hidden": "true" }), reliability.toFixed(2)),
  ];
}

function stateInWords() {
  if (!view.trained) return "Only the nearest template needs no training. Run the experiment, and the networks answer here too.";
  if (view.letters.names.some((name, place) => differs(place))) {
    return "The methods have not seen your edits. Run the experiment again to teach them your letters.";
  }
  return "Reliability is the winner's lead over the runner-up. For hamming, that is a share of the pixels.";
}

$("#strength").oninput = answerAll;
$("#shuffle").onclick = () => {
  chance = drawChance(chance.turns.length);
  answerAll();
};
$("#undo").onclick = () => {
  Object.assign(view.letters.bitmaps[chosenPlace()], view.known.bitmaps[chosenPlace()]);
  choose(chosen);
  afterEdit();
};
