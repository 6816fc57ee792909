import {readdirSync, readFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {root} from './checkout.js';

/** The licence notices of all the packages that these files belong to. */
export function noticesFor(inputs) {
  const paths = inputs.filter(path => path.includes('node_modules/')).map(path => resolve(root, path));
  const folderOf = path => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)[0];
  const inputsIn = folder => paths.filter(path => folderOf(path) === folder);
  const notices = [...new Set(paths.map(folderOf))].map(folder => noticeOfPackage(folder, inputsIn(folder))).sort();
  return ['trainview contains the following software, each under its own licence.\n', ...notices].join('');
}

export function notice(title, text) {
  const rule = '='.repeat(80);
  return `\n${rule}\n${title}\n${rule}\n\n${text.trim()}\n`;
}

function noticeOfPackage(folder, inputs) {
  const {name, version, license, author} = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const title = `${name} ${version} (${license})`;
  const files = readdirSync(folder).filter(file => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length > 0) return notice(title, files.map(file => readFileSync(join(folder, file), 'utf8')).join('\n'));

  // The terms of no other licence are sure to be among the other notices.
  if (license !== 'MIT') throw new Error(`${title} comes without the text of its licence`);
  const copyright = inputs.map(path => /Copyright .*/.exec(readFileSync(path, 'utf8'))?.[0]).find(Boolean);
  const holder = copyright ?? `Copyright (c) ${author?.name ?? author ?? `the authors of ${name}`}`;
  return notice(title, `${holder}\n\nUnder the MIT licence, whose terms are given in full elsewhere in these notices.`);
}
