// The lab's page: an experiment's settings, its run and its results.

import { api, saveBlob } from "../lib/api.js";
import { $, count, fill, notice } from "../lib/dom.js";
import { attempt, button, dialog, toast } from "../lib/feedback.js";
import { chooseFiles } from "../lib/intake.js";
import { showBench } from "./bench.js";
import { alphabetText, runEvents } from "./runs.js";

const NUMBERS = ["count", "hidden", "trials", "seed"];
const inputs = $("#setup").elements;
const sheets = {}; // for each experiment: its settings, its alphabet as edited and as loaded, and its last run
let setups, experiment, running;

const saveFile = (name, content) => saveBlob(name, new Blob([content]));

// A student's letters outlive a reload.
const storageKey = (name) => `glyphann-lab-1:${new URL(".", location).pathname}:${name}`;
function store() {
  const { settings, alphabet, loaded } = sheets[experiment];
  localStorage.setItem(storageKey(experiment), JSON.stringify({ settings, alphabet, loaded }));
}

function newSheet({ alphabet, ...settings }) {
  return { settings: { seed: 0, ...settings, start: alphabet.names[0] }, alphabet: structuredClone(alphabet), loaded: alphabet };
}

function open(name) {
  running?.abort();
  experiment = name;
  sheets[name] ??= JSON.parse(localStorage.getItem(storageKey(name))) ?? newSheet(setups[name]);
  const { alphabet, settings } = sheets[name];
  history.replaceState(null, "", `#${name}`);
  for (const tab of document.querySelectorAll("[data-experiment]")) tab.ariaPressed = String(tab.dataset.experiment === name);
  for (const about of document.querySelectorAll("[data-about]")) about.hidden = about.dataset.about !== name;
  fill(inputs.start, alphabet.names.map((letter) => new Option(letter, letter)));
  inputs.count.max = alphabet.names.length;
  for (const [key, value] of Object.entries(settings)) inputs[key].value = value;
  $("#problem").hidden = true;
  showLetters();
  showResults();
}

function replaceSheet(setup) {
  sheets[experiment] = newSheet(setup);
  store();
  open(experiment);
}

/** After the last letter comes the first again. The bitmaps are the alphabet's own, not copies. */
function inARow({ names, width, bitmaps }, settings) {
  const first = names.indexOf(settings.start);
  const taken = (items) => [...items.slice(first), ...items].slice(0, settings.count);
  return { names: taken(names), width, bitmaps: taken(bitmaps) };
}

function showLetters() {
  const { alphabet, loaded, settings, trained } = sheets[experiment];
  const letters = inARow(alphabet, settings);
  const fits = JSON.stringify(trained?.letters.names) === JSON.stringify(letters.names);
  showBench({ letters, originals: inARow(loaded, settings), trained: fits ? trained : null, noise: settings.noise, edited: store });
}

function showResults() {
  const { done } = sheets[experiment];
  $("#results").hidden = !done;
  if (!done) return;
  fill($("#report"), $("article", new DOMParser().parseFromString(done.report, "text/html")));
  const zip = () => Uint8Array.from(atob(done.zip), (character) => character.charCodeAt(0));
  fill(
    $("#downloads"),
    button("small", "Save the report", () => saveFile("report.html", done.report)),
    button("small", "Save the CSV", () => saveFile("results.csv", done.csv)),
    button("small", "Save all files", () => saveFile(`lab-${experiment}.zip`, zip())),
  );
}

function showProgress({ stage, done }) {
  if ($("#stage").textContent !== stage) $("#stage").textContent = stage;
  $("#progress progress").value = done;
}

async function run() {
  const sheet = sheets[experiment];
  running = new AbortController();
  showProgress({ stage: "Starting", done: 0 });
  [$("#progress").hidden, $("#problem").hidden] = [false, true];
  try {
    const order = { experiment, ...sheet.settings, alphabet: alphabetText(sheet.alphabet) };
    for await (const event of runEvents(order, running.signal)) {
      if (event.event === "progress") showProgress(event);
      if (event.event === "trained") {
        Object.assign(sheet, { trained: event, done: null });
        showLetters();
      }
      if (event.event === "done") sheet.done = event;
      if (event.event !== "progress") showResults();
    }
  } catch (error) {
    if (error.name !== "AbortError") showProblem(error);
  } finally {
    $("#progress").hidden = true;
  }
}

const showProblem = (error) => (fill($("#problem"), notice("error", error.message)).hidden = false);

async function loadAlphabet() {
  const files = await chooseFiles({ accept: ".txt,.csv,text/plain", multiple: false });
  if (!files.length) return;
  const alphabet = await api("POST", "lab/alphabet", { files });
  replaceSheet({ ...sheets[experiment].settings, alphabet, count: alphabet.names.length });
  toast("good", `Loaded ${count(alphabet.names.length, "letter")}.`);
}

function limitsInWords(limits) {
  const n = (key) => limits[key].toLocaleString("en");
  return (
    `Limits here: ${n("letters")} letters of ${n("pixels")} pixels, ${n("hidden")} hidden neurons, ${n("trials")} trials and ${n("seconds")} s. ` +
    `Letters × pixels × hidden neurons may reach ${n("size")}, and letters × pixels × trials ${n("test_pixels")}.`
  );
}

$("#setup").onsubmit = attempt(run);
$("#setup").oninput = ({ target }) => {
  if (!target.validity.valid) return;
  sheets[experiment].settings[target.name] = NUMBERS.includes(target.name) ? target.valueAsNumber : target.value;
  store();
  showLetters();
};
$("#stop").onclick = () => running.abort();
$("#load").onclick = () => loadAlphabet().catch(showProblem);
$("#keep").onclick = () => saveFile("alphabet.txt", alphabetText(sheets[experiment].alphabet));
$("#restore").onclick = () =>
  dialog({
    title: "Start afresh?",
    body: "Your letters and settings for this experiment give way to the usual ones.",
    action: "Start afresh",
    submit: () => replaceSheet(setups[experiment]),
  });
for (const tab of document.querySelectorAll("[data-experiment]")) tab.onclick = () => open(tab.dataset.experiment);

try {
  const { experiments, limits } = await api("GET", "lab/experiments");
  setups = experiments;
  [inputs.hidden.max, inputs.trials.max] = [limits.hidden, limits.trials];
  $("#limits").textContent = limitsInWords(limits);
  open(location.hash === "#curriculum" ? "curriculum" : "letters");
  [$("#loading").hidden, $("#lab").hidden] = [true, false];
} catch (error) {
  fill($("#loading"), notice("error", error.message));
}
