// The open project: calls to its routes, its jobs, and what this tab can undo.

import { api, download, pictureUrl } from "../lib/api.js";
import { $, h, sleep } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { followJob, isOver } from "../lib/jobs.js";
import { pager } from "../read/pager.js";

const POLL_MILLISECONDS = 500;
const UNDO_STEPS = 200;

export const projectPath = (name) => `admin/projects/${encodeURIComponent(name)}`;
export const link = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
export const refresh = () => dispatchEvent(new Event("hashchange"));

export class Project {
  #following = new Map();
  #queue = Promise.resolve();

  constructor(name) {
    this.name = name;
    this.reports = {}; // of the last job of each kind that this tab saw end
  }

  call = (method, path, options) => api(method, projectPath(this.name) + path, options);
  download = (query) => download(`${projectPath(this.name)}/export`, query);
  link = (step, more) => link({ project: this.name, step, ...more });

  go(step, more) {
    const hash = this.link(step, more);
    if (location.hash === hash) refresh();
    else location.hash = hash;
  }

  async reload() {
    const [overview, { pages }] = await Promise.all([this.call("GET", ""), this.call("GET", "/pages")]);
    Object.assign(this, { overview, pages });
  }

  get page() {
    return this.pages.find(({ id }) => id === this.pageId) ?? this.pages[0];
  }

  pager(signal) {
    const turn = (place) => this.go(this.step, { page: this.pages[place].id });
    return pager(this.pages, this.pages.indexOf(this.page), turn, signal);
  }

  /** A URL for a page's picture, good until `signal` aborts. */
  async picture(page, view, signal) {
    const url = await pictureUrl(`${projectPath(this.name)}/pages/${page.id}/picture`, { view });
    const free = () => setTimeout(() => URL.revokeObjectURL(url), 10_000); // it stays up while the next loads
    if (signal.aborted) free();
    else signal.addEventListener("abort", free);
    return url;
  }

  /** Run `work` after all that came before, so that quick keys act in order. */
  inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** A change that can be undone. `place` says where to go to see it undone. */
  async act(method, path, options, place) {
    const answer = await this.call(method, path, options);
    this.#history = [...this.#history.slice(-UNDO_STEPS), { action: answer.action, step: this.step, place }];
    return answer;
  }

  undo = () =>
    this.inTurn(async () => {
      const last = this.#history.at(-1);
      if (!last) return toast("warning", "This tab has nothing to undo.");
      try {
        await this.call("POST", `/undo/${last.action}`);
      } catch (error) {
        if (error.status === 404 || error.status === 409) this.#history = this.#history.slice(0, -1);
        throw error;
      }
      this.#history = this.#history.slice(0, -1);
      this.go(last.step, last.place);
    });

  // Each tab undoes only its own actions, and still can after a reload.
  get #history() {
    return JSON.parse(sessionStorage.getItem(`glyphann-undo:${this.name}`)) ?? [];
  }

  set #history(actions) {
    sessionStorage.setItem(`glyphann-undo:${this.name}`, JSON.stringify(actions));
  }

  async jobs() {
    return (await api("GET", "admin/jobs", { query: { subject: `projects/${this.name}` } })).jobs;
  }

  async followUnfinished() {
    for (const job of await this.jobs()) if (!isOver(job)) this.follow(job);
  }

  isBusy = (kind) => [...this.#following.values()].some((job) => job.kind === kind);

  /** Show a job until it ends, and resolve to it then. */
  follow({ id, kind }) {
    if (!this.#following.has(id)) this.#following.set(id, { kind, ended: this.#watch(id) });
    return this.#following.get(id).ended;
  }

  async #watch(id) {
    const card = $("#jobs").appendChild(h(".card"));
    try {
      const job = await followJob(id, card);
      this.reports[job.kind] = job;
      if (job.kind === this.step && !$("dialog[open]") && ["load", "train"].includes(job.kind)) refresh();
      else if (job.error) toast("error", job.error);
      return job;
    } finally {
      this.#following.delete(id);
      card.remove();
    }
  }

  /** Start a job of that kind if `isReady()` is false, and wait until it is true. The job may go on. */
  async catchUp(kind, isReady, signal) {
    if (isReady()) return;
    let over = null;
    const ended = this.follow(await this.call("POST", `/${kind}`)).then((job) => (over = job));
    while (!isReady()) {
      if (over) throw new Error(over.error ?? "The work was stopped before it came to this page.");
      await Promise.race([ended, sleep(POLL_MILLISECONDS)]);
      signal.throwIfAborted();
      const seen = over;
      await this.reload();
      if (over !== seen) await this.reload();
    }
  }
}
