// The ways that files reach a page: chosen, dropped or pasted. One from a folder carries its `path`.

import { h } from "./dom.js";
import { attempt } from "./feedback.js";

/** Open the file chooser. Resolves to the files, or to none. */
export function chooseFiles({ accept, multiple = true, folder = false, capture } = {}) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", accept, multiple, capture, webkitdirectory: folder });
    input.oncancel = () => resolve([]);
    input.onchange = () => resolve([...input.files].map((file) => withPath(file, file.webkitRelativePath)));
    input.click();
  });
}

/** Call `receive(files)` for whatever is dropped on `zone`, or pasted while it is shown. */
export function acceptFiles(zone, receive) {
  const deliver = (pending) =>
    attempt(async () => {
      const files = await pending;
      if (files.length) await receive(files);
    })();
  zone.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.remove("dropping");
    deliver(dropped(event.dataTransfer));
  });
  zone.dataset.pasteZone = "";
  zone.addEventListener("pasted", (event) => deliver(event.detail));
}

// One listener for the whole page, so that a zone which is thrown away leaves nothing behind.
document.addEventListener("paste", (event) => {
  if (document.querySelector("dialog[open]")) return;
  const zone = [...document.querySelectorAll("[data-paste-zone]")].find((zone) => zone.checkVisibility());
  zone?.dispatchEvent(new CustomEvent("pasted", { detail: [...event.clipboardData.files] }));
});

async function dropped({ items }) {
  const found = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? walk(entry) : item.getAsFile();
    });
  return (await Promise.all(found)).flat(Infinity);
}

async function walk(entry) {
  if (entry.isFile)
    return withPath(await new Promise((...settle) => entry.file(...settle)), entry.fullPath.slice(1));
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const some = await new Promise((...settle) => reader.readEntries(...settle)); // a hundred at a time
    if (!some.length) return found;
    found.push(await Promise.all(some.map(walk)));
  }
}

const withPath = (file, path) => Object.assign(file, { path: path || file.name });
