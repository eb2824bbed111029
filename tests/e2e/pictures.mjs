// Reading the pictures that the command writes.
import { inflateSync } from 'node:zlib';
import { assert } from './support.mjs';

/** Reads an 8-bit RGB PNG. */
export function decode(file) {
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  assert.deepEqual([...file.subarray(24, 26)], [8, 2]);
  const chunks = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const body = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT') chunks.push(body);
  }
  const filtered = inflateSync(Buffer.concat(chunks));
  const stride = 3 * width;
  const rgb = new Uint8Array(stride * height);
  const byte = (x, y) => (x < 0 || y < 0 ? 0 : rgb[y * stride + x]);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < stride; x++) {
      const [left, above, corner] = [byte(x - 3, y), byte(x, y - 1), byte(x - 3, y - 1)];
      const miss = (value) => Math.abs(left + above - corner - value);
      const paeth = [left, above, corner].sort((a, b) => miss(a) - miss(b))[0];
      const guess = [0, left, above, (left + above) >> 1, paeth][filtered[y * (stride + 1)]];
      rgb[y * stride + x] = filtered[y * (stride + 1) + 1 + x] + guess;
    }
  }
  const at = (x, y) => [0, 1, 2].map((channel) => byte(3 * x + channel, y));
  return { width, height, at };
}

/** How many pixels of a rectangle differ from the one in its top left corner. */
export function ink(picture, [left, top, width, height] = [0, 0, picture.width, picture.height]) {
  const paper = picture.at(left, top).join();
  let count = 0;
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) count += Number(picture.at(x, y).join() !== paper);
  }
  return count;
}
