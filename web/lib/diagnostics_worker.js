/** Runs the data contracts. It posts `{result}` for each and then `{}`, or else `{crash}`. */
import { CachedFiles } from './cache.js';
import { Program } from './program.js';

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {string} text
 * @property {string} digest
 * @property {string} expected
 * @property {string[]} problems
 */

const INPUTS = [
  'checkpoint.json',
  'hall.json',
  'hierarchy.json',
  'hill.json',
  'inputs.json',
  'kit.gltf',
  'stack.json',
];

/** @param {string} name */
async function get(name) {
  const response = await fetch(new URL(`../contracts/${name}`, import.meta.url), {
    cache: 'no-cache',
  });
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return response;
}

async function run() {
  const program = await Program.load('diagnostics');
  const files = new CachedFiles({ look: async () => null });
  await Promise.all(
    INPUTS.map(async (name) => {
      files.put(`/${name}`, new Uint8Array(await (await get(name)).arrayBuffer()));
    }),
  );
  program.files = files;
  /** @type {string[]} */
  let problems = [];
  program.onProblems = (found) => (problems = found.map(({ message }) => message));

  const digests = await (await get('digests.json')).json();
  for (const [index, [name, expected]] of Object.entries(digests).entries()) {
    const address = program.call('web_diagnose', index);
    if (!address) throw new Error(`${name} gave no result`);
    postMessage({ result: { ...JSON.parse(program.text(address)), expected, problems } });
    program.free(address);
  }
}

run().then(
  () => postMessage({}),
  (error) => postMessage({ crash: String(error) }),
);
