// Building elements. Text is always set as text, never as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

/** h("button.primary", { onclick }, "Train"). Children may be nested arrays; false and null are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, rest);
}

/** The same, for the elements of an SVG. */
export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/** Replace an element's children. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

function build(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

export const field = (label, control) => h("label.field", h("span", label), control);
export const empty = (title, ...advice) =>
  h(
    ".empty",
    h("strong", title),
    advice.map((line) => h("p", line)),
  );
export const notice = (kind, ...text) => h(`p.notice.${kind}`, { role: kind === "error" && "alert" }, text);

/** An item of a `ul.records`. Unlike a table's row, it keeps its buttons in view on a phone. */
export const record = (title, details, ...buttons) =>
  h("li.row", h("div", title, h("p.small.muted", details)), h(".row", buttons));

export function table(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((cells) =>
      h(
        "tr",
        cells.map((cell) => h("td", [cell])),
      ),
    ),
  );
  return h(".scroll", h("table", head, body));
}

export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const date = (iso) => new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
