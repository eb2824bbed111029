// The rows of the table of targets. A benchmark prints each of its own; bench/run.mjs gathers them.
import { appendFileSync } from 'node:fs';
import { median } from './runs.mjs';

/**
 * Both sides are costs, so less is better. A row has one of the two targets, or neither.
 * @typedef {object} Row
 * @property {string} work
 * @property {string} unit
 * @property {number[]} ours one figure a run
 * @property {string} peerName
 * @property {number[]} peer
 * @property {number} [leastSpeedUp] of their median over ours
 * @property {number} [mostShare] of our median over theirs
 */

/** @type {(value: number) => string} */
const short = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** @type {(values: number[], unit: string) => string} */
function figure(values, unit) {
  const [least, most] = [Math.min(...values), Math.max(...values)].map(short);
  return `${short(median(values))} ${unit}${least === most ? '' : ` (${least} to ${most})`}`;
}

/** @type {(share: number) => string} */
const asShare = (share) => (share < 0.1 ? `${short(100 * share)}%` : `${short(share)}×`);

/** @type {(row: Row) => string[]} */
function ratioAndTarget({ ours, peer, leastSpeedUp, mostShare }) {
  const share = median(ours) / median(peer);
  const verdict = (/** @type {boolean} */ met) => (met ? 'met' : '**missed**');
  if (mostShare) {
    const target = `at most ${asShare(mostShare)}: ${verdict(share <= mostShare)}`;
    return [`${asShare(share)} as much`, target];
  }
  const target = leastSpeedUp ? `${leastSpeedUp}×: ${verdict(1 / share >= leastSpeedUp)}` : '';
  return [`${short(1 / share)}× as fast`, target];
}

export const HEADING = '| Work | Ensemble | Beside | Ratio | Target |\n|---|---|---|---|---|';

/** @type {(row: Row) => void} */
export function printRow(row) {
  const peer = `${row.peerName}: ${figure(row.peer, row.unit)}`;
  const cells = [row.work, figure(row.ours, row.unit), peer, ...ratioAndTarget(row)];
  const line = `| ${cells.join(' | ')} |`;
  console.log(line);
  if (process.env.BENCH_TABLE) appendFileSync(process.env.BENCH_TABLE, `${line}\n`);
}
