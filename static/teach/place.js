// Where the user is: the model, the tab and the class. It is kept in the address, so Back and reload work.

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const link = (where) => `#${new URLSearchParams(where)}`;

/** Show a place, or the present one afresh. */
export function go(where = place()) {
  if (link(where) !== location.hash) history.pushState(null, "", link(where));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export const modelPath = (name) => `admin/models/${encodeURIComponent(name)}`;
