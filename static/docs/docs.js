// Sends a route's request from its form, and shows the reply.

import { send } from "../lib/api.js";
import { $, count } from "../lib/dom.js";
import { attempt } from "../lib/feedback.js";

const setting = $("#setting");
setting.textContent = setting.textContent.replace(/http\S+/, () => new URL(".", location).href.slice(0, -1));

async function tryRoute(form) {
  const inputs = [...form.querySelectorAll("[data-place=query]")];
  const query = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
  const path = form.dataset.path
    .slice(1)
    .replace(/\{(\w+).*?\}/g, (_, name) => encodeURIComponent($(`[name=${name}]`, form).value));
  const [chooser, text] = [$("[type=file]", form), $("textarea", form)];
  const options = {
    query,
    files: chooser && [...chooser.files],
    json: text ? JSON.parse(text.value) : undefined,
  };
  const response = await send(form.dataset.method, path, options);
  $("[role=status]", form).textContent = `${response.status} ${response.statusText}`;
  Object.assign($(".reply", form), { hidden: false, textContent: await readable(response) });
}

async function readable(response) {
  const type = response.headers.get("Content-Type") ?? "no body";
  if (type.includes("json")) return JSON.stringify(await response.json(), null, 2);
  if (type.startsWith("text/")) return response.text();
  return `${count((await response.blob()).size, "byte")}, ${type}`;
}

for (const form of document.querySelectorAll(".route")) form.onsubmit = attempt(() => tryRoute(form));
