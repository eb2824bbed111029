// The codes of problems and refusals, which programs match on.
import { readFileSync } from 'node:fs';
import { filesBelow, source } from '../e2e/support.mjs';

const textsBelow = (folder, pattern) =>
  filesBelow(folder)
    .filter((path) => pattern.test(path))
    .map((path) => readFileSync(path, 'utf8'));

/** The words in each column of a page's tables that is headed "Code" or "Codes". */
function codesIn(page) {
  return (page.match(/(^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [head, ...rows] = table.split('\n').map((row) => row.split('|'));
    const column = head.findIndex((cell) => /^ Codes? $/.test(cell));
    return rows.flatMap((row) => row[column]?.match(/(?<=(^|,) `?|`)[a-z][a-z-]+(?=`|,| \(| $)/g) ?? []);
  });
}

/** Those that the manual names or once did, and that the source still has. */
export function codeLines(promised) {
  const pages = textsBelow(source('docs'), /\.md$/);
  const program = textsBelow(source('src'), /\.[ch]$/).join('\n');
  const literals = new Set(program.match(/"[a-z-]+"/g));
  const reported = new Set(program.match(/(?<=(_error|_warning)\([^,;]+,\s+")[a-z-]+(?=",)/g));
  const named = [
    ...pages.flatMap(codesIn),
    ...[...reported].filter((code) => pages.some((page) => page.includes(`\`${code}\``))),
    ...promised.flatMap((line) => /^code: (.*)/.exec(line)?.[1] ?? []),
  ];
  return named
    .filter((code) => literals.has(`"${code}"`))
    .sort()
    .map((code) => `code: ${code}`);
}
