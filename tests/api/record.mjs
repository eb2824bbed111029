// Adds what is new to promised.txt. It takes nothing out.
import { writeFileSync } from 'node:fs';
import { LIST, compare, currentLines, promisedLines } from './public.mjs';

const HEADING = `# No line may leave or change: see "Two promises" in docs/development.md.
# To record an addition: ENSEMBLE=build/test/ensemble node tests/api/record.mjs
`;

const current = await currentLines();
const { broken, added } = compare(promisedLines(), current);
if (broken.length > 0) {
  console.error(`Nothing was recorded, since these have left or changed:\n${broken.join('\n')}`);
  process.exit(1);
}
writeFileSync(LIST, `${HEADING}${current.join('\n')}\n`);
console.log(added.length > 0 ? `Now promised:\n${added.join('\n')}` : 'Nothing is new.');
