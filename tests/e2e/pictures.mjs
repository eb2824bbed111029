// Reading the pictures that the command writes, and writing screenshots.
import { deflateSync, gzipSync, inflateSync } from 'node:zlib';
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

function chunk(type, body) {
  const named = Buffer.concat([Buffer.from(type, 'latin1'), body]);
  const bytes = Buffer.concat([Buffer.alloc(4), named, Buffer.alloc(4)]);
  bytes.writeUInt32BE(body.length);
  // Node 18 has no CRC-32 of its own, but a gzip file ends with one and a size.
  bytes.writeUInt32BE(gzipSync(named).subarray(-8).readUInt32LE(), bytes.length - 4);
  return bytes;
}

/** The bytes of a PNG. */
export function encode({ width, height, at }) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Buffer.alloc((3 * width + 1) * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rows.set(at(x, y), y * (3 * width + 1) + 1 + 3 * x);
  }
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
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
