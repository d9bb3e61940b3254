// Taking photos: live in the page where the browser allows it, and else with the phone's own camera app.

import { h } from "./dom.js";
import { dialog } from "./feedback.js";
import { chooseFiles } from "./intake.js";

/** Call `receive([photo])` for one photo, or with `many`, for each until the user closes the view. */
export async function takePhotos(receive, { many = false } = {}) {
  // A page served over plain HTTP to another device gets no live camera.
  if (!navigator.mediaDevices) {
    const files = await chooseFiles({ accept: "image/*", capture: "environment", multiple: false });
    return files.length && receive(files);
  }
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 } } })
    .catch((error) => {
      throw new Error(`The camera cannot be opened (${error.message}). Allow it, or choose a picture.`);
    });
  const video = Object.assign(h("video", { playsinline: true }), { srcObject: stream, muted: true });
  const tally = h("p.muted", { role: "status" }, "Hold one mark in view.");
  let taken = 0;
  async function shoot() {
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext("2d").drawImage(video, 0, 0);
    await receive([await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 })]);
    tally.textContent = `${++taken} taken.`;
  }
  try {
    await video.play();
    await dialog({
      title: "Camera",
      body: [video, tally],
      action: "Take photo",
      submit: shoot,
      repeat: many,
    });
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}
