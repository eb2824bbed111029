import { assert, check, source } from './support.mjs';

/** Runs the lint on a small tree that is in order but for `files`, and gives its complaints. */
async function lint(folder, files, status) {
  const tree = {
    'include/ensemble/core.h': '#include <stddef.h>\n',
    'include/ensemble/kit.h': '#include "ensemble/core.h"\n',
    'src/base/map.c': '#include "base/map.h"\n#include "ensemble/core.h"\n#include <sys/stat.h>\n',
    'src/render/draw.c': '#include "ensemble/envelope.h"\n#include "kit/model.h"\n',
    ...files,
  };
  for (const [name, text] of Object.entries(tree)) folder.write(name, text);
  return (await folder.exec(source('.ci/module-order'), [folder.root], status)).stderr;
}

check('a tree in order passes', async (folder) => {
  assert.equal(await lint(folder, {}, 0), '');
});

const faults = [
  ['src/json/a.c', '\n#include "format/level.h"', /a\.c:2: .*format comes after/],
  ['src/vocab/scene/a.c', '#  include <ensemble/kit.h>', /kit comes after/],
  ['src/kit/a.cpp', '#include "ensemble/envelope.h"', /world comes after/],
  ['include/ensemble/vocab_scene.h', '#include "ensemble/world.h"', /world comes after/],
  ['include/ensemble/world.h', '#include "base/map.h"', /private base\/map\.h/],
  ['src/base/a.c', '#include "../cli/cli.h"', /without "\.\."/],
  ['src/misc/a.c', '', /no module/],
  ['include/ensemble/misc.h', '', /no module/],
];
for (const [file, text, complaint] of faults) {
  check(`${file} fails with ${text.trim() || 'no module'}`, async (folder) => {
    assert.match(await lint(folder, { [file]: text }, 1), complaint);
  });
}
