// The exported schemas, judged by Ajv in its default strict mode.
import { readFileSync, readdirSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { assert, check, checkWithData, data } from './support.mjs';

const GARDEN = {
  presets: ['scene'],
  features: {
    sprinkler: {
      type: 'object',
      required: ['tap'],
      properties: {
        reach: { type: 'number', minimum: 1, maximum: 30, default: 6, 'x-unit': 'm' },
        tap: { type: 'string', 'x-widget': 'ref', format: 'id' },
      },
    },
    'hedge/row ~ 100%': {
      $id: 'hedge',
      $ref: '#/$defs/a%20bush',
      $defs: {
        'a bush': {
          type: 'object',
          required: ['height'],
          properties: { height: { type: 'number' }, next: { $ref: '#' } },
        },
      },
    },
  },
  roles: { source: { label: 'Water source', features: { sprinkler: { tap: 'a' } } } },
  pointKinds: { bench: {} },
};

/** Compiles what `ensemble schema` prints. Ajv's warnings count as failures. */
async function compile(folder, ...args) {
  const logger = { log: assert.fail, warn: assert.fail, error: assert.fail };
  return new Ajv2020({ logger }).compile(await folder.json(['schema', ...args]));
}

const withFeatures = (features) => ({ name: 'a', pieces: [{ id: 'a', features }] });

function assertAccepts(validate, document) {
  assert.ok(validate(document), JSON.stringify(validate.errors));
}

check('a new project fits its schemas', async (folder) => {
  await folder.run(['new', '.']);
  // The level's comments each have a line of their own.
  const level = JSON.parse(folder.text('level.json').replace(/^ *\/\/.*/gm, ''));
  assertAccepts(await compile(folder), level);
  assertAccepts(new Ajv2020().compile(JSON.parse(folder.text(level.$schema))), level);
  const project = JSON.parse(folder.text('ensemble.project.json'));
  assertAccepts(await compile(folder, '--kind', 'project'), project);
});

checkWithData('real documents fit', async (folder) => {
  const validate = await compile(folder, '--preset', 'combat');
  const names = readdirSync(data('ensembles'));
  assert.ok(names.length > 0);
  for (const name of names) {
    assertAccepts(validate, JSON.parse(readFileSync(data('ensembles', name), 'utf8')));
  }
});

check('wrong fields and wrong feature values are refused', async (folder) => {
  const validate = await compile(folder);
  assertAccepts(validate, withFeatures({ sun: { intensity: 2 }, fog: false, mine: { a: 1 } }));
  for (const wrong of [
    withFeatures({ sun: { intensity: 'bright' } }),
    withFeatures({ sun: { shadowDarkness: 2 } }),
    withFeatures({ fog: { mode: 'thick' } }),
    withFeatures({ ground: { color: 'red' } }),
    withFeatures({ lamp: { settings: { kind: 'flood' } } }),
    { pieces: [] },
    { name: 'a', pieces: [{ mesh: 'crate' }] },
    { name: 'a', pieces: [{ id: 'a', at: [1, 2] }] },
    { name: 'a', pieces: [], zones: [{ id: 'z', at: [0, 0, 0] }] },
  ]) {
    assert.ok(!validate(wrong), JSON.stringify(wrong));
  }
});

check("a project's features are in it, and a piece may give only part of one", async (folder) => {
  folder.write('ensemble.project.json', GARDEN);
  const validate = await compile(folder);
  const hedge = (settings) => withFeatures({ 'hedge/row ~ 100%': settings });
  assertAccepts(validate, withFeatures({ sprinkler: { reach: 30 } }));
  assertAccepts(validate, hedge({ next: { height: 1, next: { height: 2 } } }));
  assert.ok(!validate(withFeatures({ sprinkler: { reach: 31 } })));
  assert.ok(!validate(hedge({ height: 'tall' })));
  assert.ok(!validate(hedge({ next: {} })), 'nothing fills in a nested value');

  const { stdout } = await folder.run(['schema']);
  for (const word of ['Water source', 'bench', 'Unit: m']) assert.ok(stdout.includes(word), word);
  assert.doesNotMatch(stdout, /"door"|turret/);
});

check('the project schema takes a project, and refuses a wrong one', async (folder) => {
  const file = folder.write('elsewhere/garden.json', GARDEN);
  const validate = await compile(folder, '--kind', 'project', '--project', file);
  assertAccepts(validate, GARDEN);
  for (const wrong of [
    { presets: ['scenery'] },
    { features: { a: { type: 'float' } } },
    { features: { a: { properties: { b: { 'x-widget': 'dial' } } } } },
    { roles: { a: { features: { sprinkler: { reach: 0 } } } } },
  ]) {
    assert.ok(!validate(wrong), JSON.stringify(wrong));
  }
});

check('a broken project gives its problems and no schema', async (folder) => {
  folder.write('ensemble.project.json', { features: { a: { maximun: 3 } } });
  const { stdout, stderr } = await folder.run(['schema'], 1);
  assert.equal(stdout, '');
  assert.match(stderr, /did you mean "maximum"\? \[bad-schema\]/);
  await folder.run(['schema', '--kind', 'level'], 2);
});
