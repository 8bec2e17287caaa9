// The colour adjustments of torchvision. Each changes grey or RGB values from 0 to 1 in place.

const clamp = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);
const greyAt = (rgb: Float32Array, at: number): number =>
  0.2989 * rgb[at]! + 0.587 * rgb[at + 1]! + 0.114 * rgb[at + 2]!;

function brightness(values: Float32Array, _channels: number, factor: number): void {
  for (let at = 0; at < values.length; at++) values[at] = clamp(values[at]! * factor);
}

function contrast(values: Float32Array, channels: number, factor: number): void {
  let total = 0;
  for (let at = 0; at < values.length; at += channels) total += channels === 3 ? greyAt(values, at) : values[at]!;
  const offset = ((1 - factor) * total * channels) / values.length;
  for (let at = 0; at < values.length; at++) values[at] = clamp(values[at]! * factor + offset);
}

function saturation(values: Float32Array, channels: number, factor: number): void {
  if (channels === 1) return;
  for (let pixel = 0; pixel < values.length; pixel += 3) {
    const offset = (1 - factor) * greyAt(values, pixel);
    for (let at = pixel; at < pixel + 3; at++) values[at] = clamp(values[at]! * factor + offset);
  }
}

/** `turn` is a share of the colour wheel, on which red, green and blue lie two sixths apart. */
function hue(values: Float32Array, channels: number, turn: number): void {
  if (channels === 1) return;
  for (let at = 0; at < values.length; at += 3) {
    const red = values[at]!;
    const green = values[at + 1]!;
    const blue = values[at + 2]!;
    const most = Math.max(red, green, blue);
    const range = most - Math.min(red, green, blue);
    if (range === 0) continue;
    const sixths =
      most === red ? (green - blue) / range : most === green ? 2 + (blue - red) / range : 4 + (red - green) / range;
    for (let channel = 0; channel < 3; channel++) {
      const unwrapped = sixths + 6 * turn + 5 - 2 * channel;
      const place = unwrapped - 6 * Math.floor(unwrapped / 6);
      values[at + channel] = most - range * clamp(Math.min(place, 4 - place));
    }
  }
}

export const ADJUSTMENTS = { brightness, contrast, saturation, hue };
