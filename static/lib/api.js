// Calls to the service. Paths are relative, such as "admin/models", so that a path prefix works.

import { field, h, sleep } from "./dom.js";
import { dialog } from "./feedback.js";

// The token is never a cookie, so no other site can make this browser send it.
const TOKEN_KEY = `glyphann-token:${new URL(".", location).pathname}`;
const BUSY_RETRIES = 3;
let signingIn = null;

function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, "", location.pathname + location.search);
}
takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);

export const hasToken = () => localStorage.getItem(TOKEN_KEY) !== null;
export const signOut = () => localStorage.removeItem(TOKEN_KEY);

export class ApiError extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * The Response, whatever its status. An admin path gets the token, which is asked for where it is missing.
 * `query` values may be arrays. `files` are Blobs, each sent as a `file` part under its `path` or name.
 */
export async function send(method, path, options = {}) {
  const admin = path.startsWith("admin/");
  if (admin && !hasToken()) await signIn();
  const response = await transmit(method, path, options, admin && localStorage.getItem(TOKEN_KEY));
  if (!admin || response.status !== 401) return response;
  signOut();
  return send(method, path, options);
}

/**
 * The Response of a call that succeeded. Otherwise it throws an ApiError with the server's words.
 * A busy server is asked again a few times.
 */
export async function request(method, path, options) {
  for (let left = BUSY_RETRIES; ; left--) {
    const response = await send(method, path, options);
    const seconds = response.status === 503 && Number(response.headers.get("Retry-After"));
    if (!seconds || !left) return checked(response);
    await sleep(1000 * seconds);
  }
}

/** The same, as JSON. */
export async function api(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

/** An object URL for a picture that needs the token. Revoke it when it is no longer shown. */
export async function pictureUrl(path, query) {
  return URL.createObjectURL(await (await request("GET", path, { query })).blob());
}

/** Save a GET route's answer under the name that the server gives it. */
export async function download(path, query) {
  const response = await request("GET", path, { query });
  const name = response.headers.get("Content-Disposition").split("''")[1];
  saveBlob(decodeURIComponent(name), await response.blob());
}

export function saveBlob(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function transmit(method, path, { query = {}, json, files, form, signal }, token) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, value]),
  );
  const search = String(new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")));
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let body = files || form ? new FormData() : undefined;
  for (const [name, value] of form ?? []) body.append(name, value);
  for (const file of files ?? []) body.append("file", file, file.path ?? file.name ?? "picture");
  if (json !== undefined) [headers["Content-Type"], body] = ["application/json", JSON.stringify(json)];
  try {
    return await fetch(search ? `${path}?${search}` : path, { method, headers, body, signal });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new ApiError(0, "The server does not answer. Check that it is running, and try again.");
  }
}

async function checked(response) {
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The server answered ${response.status}.`);
}

async function signIn() {
  signingIn ??= dialog({
    title: "Sign in",
    body: [
      h(
        "p.muted",
        "Open the link that the server showed when it started, or paste what ",
        h("code", "glyphann token"),
        " prints.",
      ),
      field(
        "Admin token",
        h("input", { name: "token", type: "password", required: true, pattern: "[ -~]+" }),
      ),
    ],
    action: "Sign in",
    async submit(form) {
      const token = form.get("token").trim();
      const response = await transmit("GET", "admin/jobs", { query: { subject: "-" } }, token);
      if (response.status === 401) throw new Error("That is not this server's token.");
      await checked(response);
      localStorage.setItem(TOKEN_KEY, token);
    },
  }).finally(() => (signingIn = null));
  if (!(await signingIn)) throw new ApiError(401, "This needs the admin token. Sign in to go on.");
}
