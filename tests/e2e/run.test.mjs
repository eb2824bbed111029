// `ensemble run`, the scenario schema, and the gardens' scenarios.
import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { assert, built, check, source } from './support.mjs';

const YARD = {
  name: 'yard',
  pieces: [{ id: 'post', at: [3, 0, 4], features: { lamp: {} } }],
  zones: [{ id: 'pen', at: [0, 0, 0], radius: 2 }],
};
const hens = (at, actors) => ({
  name: `${actors} hens`,
  steps: [
    { do: 'spawn', id: 'hen', count: 2, radius: 1 },
    { at, expect: { zone: 'pen', actors } },
  ],
});
const where = {
  steps: [{ do: 'spawn', id: 'a', radius: 9 }, { expect: { actor: 'a', x: { min: -9 } } }],
};

check('each scenario gets a fresh build, and one failure is status 1', async (folder) => {
  const files = [hens(1, 2), hens(0.5, 3), hens(0, 2)].map((s, i) => folder.write(`${i}.json`, s));
  const args = ['run', folder.write('yard.json', YARD), ...files];
  const { scenarios, problems } = await folder.json([...args, '--json'], 1);
  assert.deepEqual(scenarios[0], {
    name: '2 hens',
    passed: true,
    log: ['0.00 s  spawn id "hen", count 2, radius 1', '1.00 s  ok: actors of "pen" is 2'],
  });
  assert.deepEqual(
    scenarios.map((scenario) => scenario.passed),
    [true, false, true],
  );
  assert.deepEqual(
    problems.map(({ code, file }) => [code, file]),
    [['scenario-failed', '1.json']],
  );

  const { stdout, stderr } = await folder.run(args, 1);
  assert.match(stdout, /0\.50 s {2}FAILED: expected actors of "pen" to be 3, found 2\n/);
  assert.match(stdout, /2 of 3 scenarios passed\n$/);
  assert.match(stderr, /^1\.json: error: 3 hens: .* found 2 \[scenario-failed\]/);
});

check('nothing runs if any scenario is wrong', async (folder) => {
  folder.write('yard.json', YARD);
  folder.write('good.json', hens(0, 2));
  folder.write('bad.json', '{"steps": [\n  {"expect": {"piece": "psot", "x": 3}}]}');
  const { stdout, stderr } = await folder.run(['run', 'yard.json', 'good.json', 'bad.json'], 1);
  assert.equal(stdout, '');
  assert.match(stderr, /^bad\.json:2:24: error: there is no piece "psot"; did you mean "post"\?/);
  const answer = await folder.json(['run', 'yard.json', 'bad.json', '--json'], 1);
  assert.deepEqual(Object.keys(answer), ['problems']);
  await folder.run(['run', 'yard.json', 'missing.json'], 2);
  await folder.run(['run', 'yard.json'], 2);
  await folder.run(['run', 'yard.json', 'good.json', '--seed', '1.5'], 2);
});

check("the project's scenarios are the default, and --seed replaces theirs", async (folder) => {
  folder.write('game/levels/yard.json', YARD);
  folder.write('game/ensemble.project.json', { scenarios: ['tests/a.json', 'tests/b.json'] });
  folder.write('game/tests/a.json', { ...where, seed: 5 });
  folder.write('game/tests/b.json', where);
  const run = async (...args) =>
    (await folder.json(['run', 'game/levels/yard.json', '--json', ...args])).scenarios;
  const [a, b] = await run();
  assert.deepEqual([a.name, b.name], ['a.json', 'b.json']);
  assert.notDeepEqual(a.log, b.log);
  assert.deepEqual((await run('--seed', '5'))[1].log, a.log);
  assert.deepEqual((await run('--seed', '0'))[0].log, b.log);
});

check('the schema has the actions and facts that are on', async (folder) => {
  const logger = { log: assert.fail, warn: assert.fail, error: assert.fail };
  const compile = async (...args) =>
    new Ajv2020({ logger }).compile(
      await folder.json(['schema', '--kind', 'scenario', ...args]),
    );
  const validate = await compile();
  const visitors = source('examples/botanic-garden/scenarios/visitors.json');
  assert.ok(validate(JSON.parse(readFileSync(visitors, 'utf8'))), JSON.stringify(validate.errors));
  const wrong = [
    { do: 'spwan' },
    { do: 'spawn', speed: 3 },
    { do: 'flyby', speed: 0 },
    { do: 'log' },
    { at: 1 },
    { expect: { actors: true } },
    { expect: { piece: 'a', alive: true } },
  ];
  for (const step of wrong) assert.ok(!validate({ steps: [step] }), JSON.stringify(step));
});

check("the botanic garden's scenario passes with no preset but the scene's", async (folder) => {
  const { stdout, stderr } = await folder.run([
    'run',
    built('starter/botanic-garden/garden.json'),
  ]);
  assert.match(stdout, /ok: actors of "waterside" is 3\n[^]*1 of 1 scenario passed/);
  assert.equal(stderr, '');
});

check("a game's own action and fact are all that its scenario needs", async (folder) => {
  const level = source('examples/garden/level.json');
  const path = source('examples/garden/scenarios/dry-day.json');
  // The rotor gives the roses 0.25 litres a second until it is shut, after 20.
  const { stdout } = await folder.exec(built('examples/garden'), [level, path]);
  assert.match(stdout, /60\.00 s {2}ok: litres of "roses" is 5\n/);

  folder.write('open.json', readFileSync(path, 'utf8').replace(/.*"shut".*\n/, ''));
  const failure = await folder.exec(built('examples/garden'), [level, 'open.json'], 1);
  assert.match(failure.stdout, /FAILED: expected litres of "roses" to be 5, found 15\n/);
});
