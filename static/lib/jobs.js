// Following a job: its stage, a bar, the loss curve, and buttons to cancel it and to save its log.

import { api, download } from "./api.js";
import { fill, h, notice, percent, sleep, svg } from "./dom.js";
import { button } from "./feedback.js";

const POLL_MILLISECONDS = 250;
const RETRY_MILLISECONDS = 2000;

export const isOver = (job) => !["queued", "running"].includes(job.state);

/** Show a job in `container`, and resolve to it when it has ended, in whatever state. */
export async function followJob(id, container, { curve = true } = {}) {
  const path = `admin/jobs/${id}`;
  const stage = h("span.grow", { role: "status" });
  const share = h("span.muted");
  const bar = h("progress", { max: 1, value: 0, "aria-label": "Progress" });
  const [chart, outcome] = [h("div", { hidden: true }), h("div", { hidden: true })];
  const cancel = button("small", "Cancel", () => api("POST", `${path}/cancel`));
  const log = button("small", "Save log", () => download(`${path}/log`));
  fill(container, h(".stack.tight", h(".row", stage, share, cancel, log), bar, chart, outcome));

  for (;;) {
    const job = await poll(path, stage);
    if (stage.textContent !== job.stage) stage.textContent = job.stage;
    share.textContent = percent(job.progress, 0);
    bar.value = job.progress;
    if (curve && job.losses.length > 1) fill(chart, lossCurve(job.losses)).hidden = false;
    if (isOver(job)) {
      cancel.hidden = share.hidden = bar.hidden = true;
      if (job.error) fill(outcome, notice("error", job.error)).hidden = false;
      return job;
    }
    await sleep(POLL_MILLISECONDS);
  }
}

/** A server that restarts is waited for. */
async function poll(path, stage) {
  for (;;) {
    try {
      return await api("GET", path);
    } catch (error) {
      if (error.status >= 400 && error.status < 500) throw error;
      stage.textContent = "Waiting for the server";
      await sleep(RETRY_MILLISECONDS);
    }
  }
}

function lossCurve(losses) {
  const top = Math.max(...losses.map(([, loss]) => loss)) || 1;
  const start = losses[0][0];
  const points = losses.map(
    ([done, loss]) => `${(100 * (done - start)) / (1 - start || 1)},${100 - (100 * loss) / top}`,
  );
  const caption = `Training loss: from ${losses[0][1].toPrecision(3)} to ${losses.at(-1)[1].toPrecision(3)}`;
  const frame = { viewBox: "-1 -6 102 112", preserveAspectRatio: "none", role: "img", "aria-label": caption };
  const line = svg("polyline", { points: points.join(" ") });
  return h("figure", svg("svg.curve", frame, line), h("figcaption.small.muted", caption));
}
