// Nothing leaves the public API.
import { relative } from 'node:path';
import { test } from 'node:test';
import { PROGRAM, assert, source } from '../e2e/support.mjs';
import { declaredIn } from './headers.mjs';
import { compare, currentLines, promisedLines } from './public.mjs';
import { shapeOf } from './shapes.mjs';

const { broken, added } = compare(promisedLines(), await currentLines());

test('all that was promised is still there', () => {
  assert.ok(
    broken.length === 0,
    `Users rely on these, which have left or changed. Put them back; new fields and constants go ` +
      `last.\n${broken.join('\n')}`,
  );
});

test('all that is public is on the list', () => {
  assert.ok(
    added.length === 0,
    `These are new. If they are to be kept for ever, run\n` +
      `  ENSEMBLE=${relative(source(), PROGRAM)} node tests/api/record.mjs\n${added.join('\n')}`,
  );
});

const HEADER = `
#define ENS_MOST (1 << 4) /* a comment; with (signs) */
typedef enum ens_kind { ENS_A, ENS_B, ENS_C = 1 << 3, ENS_D } ens_kind;
typedef struct ens_desc {
    const char *path, *names[2];
    void (*done)(void *user, int count);
} ens_desc;
bool ens_open(const ens_desc *desc,
              void (*each)(const char *name), float box[6]);
`;

test('a header is read whole', () => {
  assert.deepEqual(declaredIn(HEADER), [
    'macro ENS_MOST (1 << 4)',
    'typedef enum ens_kind ens_kind',
    'enum ens_kind ENS_A = 0',
    'enum ens_kind ENS_B = 1',
    'enum ens_kind ENS_C = 8',
    'enum ens_kind ENS_D = 9',
    'typedef struct ens_desc ens_desc',
    'struct ens_desc field 0: const char *path',
    'struct ens_desc field 1: const char *names[2]',
    'struct ens_desc field 2: void (*done)(void *, int)',
    'function bool ens_open(const ens_desc *, void (*)(const char *), float [6])',
  ]);
  assert.throws(() => declaredIn('extern int ens_count;'), /cannot read/);
});

test('each kind of break is noticed, and harmless changes are not', () => {
  const breaks = ([old, replacement]) =>
    compare(declaredIn(HEADER), declaredIn(HEADER.replace(old, replacement))).broken.length > 0;
  const harmful = [
    ['ens_open', 'ens_begin'],
    ['bool', 'int'],
    ['const ens_desc *desc', 'ens_desc *desc'],
    ['box[6]', 'box[6], int flags'],
    ['const char *path', 'int first; const char *path'],
    ['*path', '*file'],
    ['names[2]', 'names[3]'],
    ['int count', 'size_t count'],
    ['ENS_A, ENS_B', 'ENS_B, ENS_A'],
    ['1 << 4', '1 << 5'],
  ];
  const harmless = [
    ['*desc', '*description'],
    ['} ens_desc', 'int last; } ens_desc'],
    ['ENS_D', 'ENS_D, ENS_E'],
    ['a comment', 'another'],
  ];
  assert.deepEqual(harmful.filter(breaks), harmful);
  assert.deepEqual(harmless.filter(breaks), []);
});

test('a shape has a line for each member, and none for what users name', () => {
  const value = { hit: null, pieces: [{ at: [1, 2] }, { id: 'a', values: { mine: 1 } }] };
  assert.deepEqual(shapeOf(value, ['values']), [
    '.hit is null',
    '.pieces is array',
    '.pieces[] is object',
    '.pieces[].at is array',
    '.pieces[].at[] is number',
    '.pieces[].id is string',
    '.pieces[].values is object',
  ]);
});
