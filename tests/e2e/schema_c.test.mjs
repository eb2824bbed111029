// `ensemble schema --c` before the compilers. tests/cli/c_header_test.c checks what it decodes.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { assert, built, check, source } from './support.mjs';

const TYPED = JSON.parse(readFileSync(source('tests/cli/typed/ensemble.project.json'), 'utf8'));
const WARNINGS = ['all', 'extra', 'pedantic', 'conversion', 'shadow', 'cast-qual', 'error'];
const installed = (program) => spawnSync(program, ['--version']).status === 0;

async function header(folder, project) {
  folder.write('ensemble.project.json', project);
  return (await folder.run(['schema', '--c'])).stdout;
}

async function compile(folder, text, compiler, standard) {
  folder.write('settings.h', text);
  const includes = ['<complex.h>', '<errno.h>', '<stdio.h>', '"settings.h"', '"settings.h"'];
  const isCpp = standard.includes('++');
  const lines = includes.slice(isCpp ? 1 : 0).map((name) => `#include ${name}\n`);
  folder.write('game.c', lines.join(''));
  await folder.exec(compiler, [
    ...['-x', isCpp ? 'c++' : 'c', `-std=${standard}`, '-fsyntax-only', `-I${source('include')}`],
    ...WARNINGS.map((name) => `-W${name}`),
    'game.c',
  ]);
}

check('the header compiles with no warning as C and as C++', async (folder) => {
  const long = { properties: { text: { type: 'string', default: 'é'.repeat(2100) } } };
  const text = await header(folder, { ...TYPED, features: { ...TYPED.features, long } });
  for (const compiler of ['cc', 'clang'].filter(installed)) {
    for (const standard of ['c11', 'gnu2x', 'c++11']) {
      await compile(folder, text, compiler, standard);
    }
  }
  await compile(folder, await header(folder, { presets: [] }), 'cc', 'c11');
});

check('it keeps descriptions and units, whatever the order of the features', async (folder) => {
  const text = await header(folder, TYPED);
  assert.match(text, /\/\* Waters what is near\. \*\/\ntypedef struct feature_sprinkler \{/);
  assert.match(text, /double reach; \/\* m; 1 to 30; default 6 \*\//);
  assert.match(text, /FEATURE_SPRINKLER_SEASON_DRY, \/\* No rain\. \*\//);
  assert.match(text, /double u9ad8_u3055; \/\* "高さ" \*\//);
  assert.match(text, /const ens_json \*graft; \/\* for feature_tree_read \*\//);
  assert.doesNotMatch(text, /(?!\n)[\p{Cc}\p{Cf}]/u);
  const features = Object.fromEntries(Object.entries(TYPED.features).reverse());
  assert.equal(await header(folder, { ...TYPED, features }), text);
});

check('definitions that double at each level give a small header', async (folder) => {
  const $defs = { d200: { type: 'number' } };
  for (let i = 0; i < 200; i++) {
    const next = { $ref: `#/$defs/d${i + 1}`, default: {} };
    $defs[`d${i}`] = { properties: { left: next, right: next } };
  }
  const features = { a: { $ref: '#/$defs/d0', $defs } };
  const text = await header(folder, { presets: [], features });
  assert.ok(text.length < 100_000, `${text.length} bytes`);
  await compile(folder, text, 'cc', 'c11');
});

check('a wrong call, a wrong project or too many members print no header', async (folder) => {
  await folder.run(['schema', '--c', '--kind', 'world'], 2);
  const refusal = async (schema) => {
    folder.write('ensemble.project.json', { features: { a: schema } });
    const { stdout, stderr } = await folder.run(['schema', '--c'], 1);
    assert.equal(stdout, '');
    return stderr;
  };
  assert.match(await refusal({ type: 'text' }), /bad-schema/);
  const numbers = Array.from({ length: 100_001 }, (_, i) => `${i}`);
  const tooMany = { properties: { b: { enum: numbers } } };
  assert.match(await refusal(tooMany), /100000 members.*limit-exceeded/);
});

check('defaults, tuples and colours are right where types recur or are shared', async (folder) => {
  const pair = { type: 'array', prefixItems: [{ type: 'number' }, { type: 'number' }] };
  const colour = { type: 'string', 'x-widget': 'color' };
  const properties = {
    kids: { type: 'array', items: { $ref: '#' }, default: [{ kids: [] }] },
    size: { type: 'number', default: 5 },
    tag: { type: 'string', default: 'x' },
    both: { $ref: '#/$defs/pair', minItems: 2 },
    some: { $ref: '#/$defs/pair' },
    tint: colour,
    tints: { type: 'array', items: colour },
  };
  const features = { bush: { type: 'object', properties, $defs: { pair } } };
  folder.write('settings.h', await header(folder, { presets: [], features }));
  const settings = { some: [1], tint: '#0b7fc3', tints: ['#0b7fc3'] };
  folder.write('level.json', { name: 'a', pieces: [{ id: 'a', features: { bush: settings } }] });
  folder.write(
    'game.c',
    `#include "ensemble.h"
     #include "settings.h"
     #include <stdio.h>
     int main(void) {
         feature_bush kid = feature_bush_kids_at(feature_bush_read(NULL).kids, 0);
         ens_level *level = ens_load(&(ens_load_desc){.path = "level.json"}, NULL);
         const ens_json *piece = ens_json_at(ens_json_get(ens_level_document(level), "pieces"), 0);
         feature_bush bush = feature_bush_read(ens_json_get(ens_json_get(piece, "features"), "bush"));
         ens_vec3 tint = feature_bush_tints_at(bush.tints, 0);
         printf("%g %s, %d %d, %d", kid.size, kid.tag, bush.some.has_item0, bush.some.has_item1,
                memcmp(&tint, &bush.tint, sizeof tint));
     }`,
  );
  const dropIn = built('drop-in');
  await folder.exec('cc', [`-I${dropIn}`, 'game.c', `${dropIn}/ensemble.c`, '-lm', '-o', 'game']);
  assert.equal((await folder.exec('./game', [])).stdout, '5 x, 1 0, 0');
});
