// The JSON that each command prints, found by calling it on the stored files.
import { cpSync, rmSync } from 'node:fs';
import { serveTrusted } from '../e2e/https.mjs';
import { assert, source } from '../e2e/support.mjs';
import { useTinyPackage } from '../e2e/web.mjs';
import { shapeOf } from './shapes.mjs';

/** What users write, and the parts of a JSON Schema, which a validator reads. */
const OPAQUE = ['features', 'values', 'meta', 'before', 'after', 'properties', 'anyOf', '$defs'];

/** Between them, these show every member. Those of the second list end with status 1. */
const CALLS = [
  'check --json project-1/yard.json',
  'inspect --json --preview project-1/yard.json',
  'inspect --json project-1/raid.json',
  'inspect --json afloat.json --on base.json',
  'run --json project-1/raid.json',
  'flatten --json project-1/yard.json -o out.json',
  'pack --json project-1/yard.json -o out.json',
  'fmt --json afloat.json',
  'kit --json project-1/blocks',
  'kit --json project-1/props.gltf',
  'diff --json base.json theirs.json',
  'schema --json',
  'fetch --json remote.json',
  'web --json project-1/hut.json -o site',
  'world catalog',
  'world transforms snapshot-1.json',
  'world import-model project-1/blocks/crate.gltf out.json',
  'world attach-model world-1.json flag artifact-animated-1.json out.json',
  'world prepare object.json',
  'world apply packed-1.json transaction-1.json out.json',
  'world compile world-1.json',
  'world export world-1.json out.json',
  'world raycast room-store.1/world.json --from 0,50,0 --dir 0,-1,0',
  'world raycast room-store.1/world.json --from 0,50,0 --dir 0,1,0',
  'world simulate world-1.json --ticks 30 --restore checkpoint-1.json',
];
const FAILING_CALLS = [
  'check --json broken.json',
  'inspect --json broken.json',
  'run --json project-1/raid.json broken.json',
  'flatten --json broken.json',
  'pack --json broken.json -o out.json',
  'fmt --json --check broken.json',
  'kit --json broken.gltf',
  'merge --json base.json ours.json theirs.json',
  'fetch --json gone.json',
  'world compile broken.json',
];

async function writeInputs(folder, context) {
  cpSync(source('tests/stored'), folder.root, { recursive: true });
  const sun = (more) => ({ id: 'sun', features: { sun: {} }, ...more });
  const level = (name, members) => folder.write(name, { name: 'a', pieces: [sun()], ...members });
  for (const [x, name] of ['base', 'ours', 'theirs'].entries())
    level(`${name}.json`, { pieces: [sun({ at: [x, 0, 0] })] });
  level('afloat.json', { placement: { mode: 'surface' } });
  level('broken.json', { pieces: [sun({ at: 'here' })] });
  folder.write('broken.gltf', {});
  folder.write('object.json', { mesh: 'box' });

  const site = await serveTrusted(folder, context);
  site.pages['/kit.glb'] = folder.bytes('export-1.glb');
  level('remote.json', { libraries: [{ name: 'kit', url: site.url('/kit.glb') }] });
  level('gone.json', { libraries: [{ name: 'kit', url: site.url('/gone.glb') }] });
  useTinyPackage(folder);
}

const printsJson = ({ name, flags }) =>
  name.startsWith('world ') || flags.some((flag) => flag.name === '--json');

export async function answerLines(folder, context, commands) {
  await writeInputs(folder, context);
  const lines = [];
  for (const { name } of commands.filter(printsJson)) {
    const calls = [...CALLS, ...FAILING_CALLS].filter((call) => `${call} `.startsWith(`${name} `));
    assert.ok(calls.length > 0, `tests/api/answers.mjs has no call of "${name}"`);
    for (const call of calls) {
      rmSync(folder.path('out.json'), { force: true });
      const answer = await folder.json(call.split(' '), Number(FAILING_CALLS.includes(call)));
      lines.push(...shapeOf(answer, OPAQUE).map((line) => `json of ${name}: ${line}`));
    }
  }
  return lines;
}
