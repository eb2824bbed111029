// Every relative link in a Markdown file leads to a file, and every anchor to a heading.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { assert, check, source } from './support.mjs';

const isOurs = (name) => !/^(\.|build|node_modules$|shared$)/.test(name);

function pagesBelow(folder, isWanted = () => true) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => isWanted(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return pagesBelow(path);
      return path.endsWith('.md') ? [path] : [];
    });
}

const prose = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them from headings, but for the numbers that it gives to repeated ones. */
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? resolve(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchors(target).includes(anchor));
}

const relativeLinks = (page) =>
  [...prose(page).replace(/`[^`]*`/g, '').matchAll(/\]\(([^)]*)\)/g)]
    .map(([, link]) => link)
    .filter((link) => !/^[a-z]+:/.test(link));

const brokenLinks = (root) =>
  pagesBelow(root, isOurs).flatMap((page) =>
    relativeLinks(page)
      .filter((link) => !leadsSomewhere(page, link))
      .map((link) => `${relative(root, page)}: ${link}`));

check('a missing file or heading is found, and code is passed over', (folder) => {
  folder.write('docs/a.md', '# `diff --json`\n\n```sh\n# comment\n[x](fenced.md)\n```\n');
  folder.write('README.md', `# Top
[a](docs/a.md#diff---json) [b](#top) [c](https://example.org) \`[d](inline.md)\`
[e](docs/b.md) ![f](gone.png) [g](docs/a.md#comment) [h](#bottom)`);
  const broken = ['docs/b.md', 'gone.png', 'docs/a.md#comment', '#bottom'];
  assert.deepEqual(brokenLinks(folder.root), broken.map((link) => `README.md: ${link}`));
});

check('every link of ours leads somewhere', () => {
  assert.deepEqual(brokenLinks(source()), []);
});

check('the README lists every page of the manual', () => {
  const listed = relativeLinks(source('README.md')).map((link) => source(link));
  assert.deepEqual(pagesBelow(source('docs')).filter((page) => !listed.includes(page)), []);
});
