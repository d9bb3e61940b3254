// Noise and answers, computed in the browser so that they follow each stroke. Tests hold them to the library's.

const clip = (value, low, high) => Math.min(Math.max(value, low), high);
const [LINEAR, SIGMOID, LINEAR_PIECE] = [0, 3, 12]; // FANN's numbers
const ACTIVATIONS = {
  [LINEAR]: (z) => z,
  [SIGMOID]: (z) => (Math.tanh(z) + 1) / 2,
  [LINEAR_PIECE]: (z) => clip(z, 0, 1),
};

/** One draw of chance for each pixel. While it is kept, more noise only adds to what is there. */
export function drawChance(pixels) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  const normals = Array.from({ length: pixels }, normal);
  return { normals, turns: normals.map((value) => normals.filter((other) => other < value).length) };
}

/** `strength` is a number of pixels. */
export function withNoise(bitmap, kind, strength, { normals, turns }) {
  const deviation = Math.sqrt(strength / bitmap.length);
  return bitmap.map((ink, place) => {
    if (kind === "gaussian") return ink + deviation * normals[place];
    if (turns[place] >= strength) return ink;
    return kind === "added" ? 1 : 1 - ink;
  });
}

/** The nearest of `bitmaps`. Each one's output is the share of the pixels that agree with it. */
export function templateAnswer(bitmaps, input) {
  const distance = (bitmap) => bitmap.reduce((sum, ink, place) => sum + (ink - input[place]) ** 2, 0);
  const agreement = bitmaps.map((bitmap) => 1 - distance(bitmap) / input.length);
  return answer(agreement, agreement);
}

export function networkAnswer([hidden, last], input) {
  const ranks = sums(last, activated(hidden, sums(hidden, input)));
  return answer(ranks, last.activation === LINEAR ? softmax(ranks) : activated(last, ranks));
}

const sums = ({ weights, bias }, input) =>
  weights.map((row, neuron) => row.reduce((sum, weight, place) => sum + weight * input[place], bias[neuron]));

const activated = ({ activation, steepness }, values) =>
  values.map((value) => ACTIVATIONS[activation](steepness * value));

function softmax(values) {
  const top = Math.max(...values);
  const powers = values.map((value) => Math.exp(value - top));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

/** The places of the winners, who are several in a tie, and the lead over the runner-up. */
function answer(ranks, outputs) {
  const top = Math.max(...ranks);
  const [first, second] = outputs.toSorted((one, other) => other - one);
  return { winners: [...ranks.keys()].filter((place) => ranks[place] === top), reliability: first - second };
}
