// Step 1: loading pages.

import { api } from "../lib/api.js";
import { count, empty, fill, h, notice } from "../lib/dom.js";
import { button, dialog } from "../lib/feedback.js";
import { acceptFiles, chooseFiles } from "../lib/intake.js";
import { PAGE_FILES, inNaturalOrder, pageName } from "../read/pager.js";
import { modelChooser } from "./models.js";
import { onward } from "./parts.js";
import { projectPath, refresh } from "./project.js";

const REQUEST_BYTES = 200e6; // a larger choice of files goes in several requests
const REQUEST_FILES = 2000;
const SHOWN_SKIPS = 8;

export async function loadStep(project, signal) {
  const status = h("div", { role: "status" });

  async function load(files) {
    const waiting = inNaturalOrder(files);
    try {
      while (waiting.length) {
        let bytes = 0;
        const over = waiting.findIndex(
          (file, at) => (bytes += file.size) > REQUEST_BYTES || at === REQUEST_FILES,
        );
        const sent = `${(files.length - waiting.length).toLocaleString("en")} of ${count(files.length, "file")}`;
        fill(status, h("p.spinner", `Sending: ${sent} so far`));
        const batch = waiting.splice(0, over < 0 ? waiting.length : over || 1);
        project.follow(await project.call("POST", "/pages", { files: batch }));
      }
    } finally {
      fill(status);
    }
  }

  const choose = (options) => async () => load(await chooseFiles(options));
  const first = button("primary", "Choose files", choose({ accept: PAGE_FILES }));
  const ways = h("span.row", first, button("", "Choose a folder", choose({ folder: true })));
  const advice = "Images, TIFFs, PDFs or zips, at 150 to 600 dpi. Three full pages are enough to start.";
  const zone = h(".dropzone", empty("Drop pages here", advice, ways, status));
  const some = project.pages.length > 0;
  const next = onward(project, "clean", "Clean");
  (some ? next : first).dataset.focus = "";
  acceptFiles(zone, load);
  return [
    some ? h(".columns.even", zone, await modelChooser(project, "Does a trained model fit already?")) : zone,
    outcome(project.reports.load),
    some && h(".row.spread", h("h2", count(project.pages.length, "page")), next),
    some && thumbnails(project, signal),
    h(
      ".row",
      button("quiet.small.danger", "Delete the project", () => void deleteProject(project)),
    ),
  ];
}

function outcome(job) {
  if (job?.error) return notice("error", job.error);
  const skipped = job?.report?.skipped ?? [];
  const lines = skipped.slice(0, SHOWN_SKIPS).map(({ file, reason }) => [h("br"), `${file}: ${reason}`]);
  return skipped.length > 0 && notice("warning", h("strong", `Left out: ${skipped.length}`), lines);
}

function thumbnails(project, signal) {
  const pages = new Map();
  const seen = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      seen.unobserve(target);
      project.picture(pages.get(target), "thumbnail", signal).then(
        (url) => (target.src = url),
        () => {},
      );
    }
  });
  signal.addEventListener("abort", () => seen.disconnect());
  const cards = project.pages.map((page, at) => {
    const picture = h("img", { alt: "" });
    pages.set(picture, page);
    seen.observe(picture);
    const remove = button("quiet.small.danger", "×", () => void removePage(project, page));
    remove.ariaLabel = `Remove ${pageName(page)}`;
    const trouble = page.error ?? (page.segmented && !page.glyphs && "No text was found on it.");
    return h(
      "li",
      h("a", { href: project.link("clean", { page: page.id }), "aria-label": pageName(page) }, picture),
      h(".caption", h("span", { title: pageName(page) }, `${at + 1}. ${pageName(page)}`), remove),
      trouble && h("span.badge.warning", { title: trouble }, "No text"),
    );
  });
  return h("ol.thumbnails", cards);
}

async function removePage(project, page) {
  const body = h("p", "Its scan and its fixes are deleted for good. Labels stay.");
  const submit = () => project.call("DELETE", `/pages/${page.id}`);
  if (await dialog({ title: `Remove ${pageName(page)}?`, body, action: "Remove", submit })) refresh();
}

async function deleteProject({ name }) {
  const body = h("p", "Its scans, labels and fixes are deleted for good. A model that it trained stays.");
  const submit = () => api("DELETE", projectPath(name));
  if (await dialog({ title: `Delete ${name}?`, body, action: "Delete", submit })) location.hash = "";
}
