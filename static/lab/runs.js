// A run on the server: what is sent, and what comes back.

import { request } from "../lib/api.js";

/** Each event of a run, up to `done`. A run that fails, or is cut off, throws. */
export async function* runEvents(order, signal) {
  const response = await request("POST", "lab/runs", { json: order, signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
    signal.throwIfAborted();
    if (value === undefined) throw new Error("The connection broke before the run ended. Run it again.");
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.event === "failed") throw new Error(event.detail);
      yield event;
      if (event.event === "done") return;
    }
  }
}

/** The text of an alphabet file. */
export function alphabetText({ names, width, bitmaps }) {
  const rows = (bitmap) => bitmap.map((ink, place) => ".#"[ink] + ((place + 1) % width ? "" : "\n")).join("");
  return names.map((name, place) => `${name}\n${rows(bitmaps[place])}`).join("\n");
}
