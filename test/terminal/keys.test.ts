import {PassThrough} from 'node:stream';
import {expect, test} from 'vitest';
import {listenForKeys} from '../../src/ui/keys.ts';

function keysFrom(batches) {
  const input = new PassThrough();
  const names = [];
  listenForKeys(input, ({name, text}) => names.push(name === 'paste' ? `<${text}>` : name));
  for (const batch of batches) input.emit('data', Buffer.from(batch));
  return names.join(' ');
}

test.each([
  [['jj\x1b[Aab\r'], 'j j up a b enter'],
  [['\x1b', '[', 'B', '\x1bO', 'A', '\x1b[1;', '2C'], 'down up shift+right'],
  [['\x1bq\x1b:\x1b\r\x1b😀'], 'escape q escape : escape enter escape 😀'],
  [[[0xe6], [0x8d, 0x9f]], '损'],
  [['\x1b\x1b[A'], 'escape up'],
  [['\x1bf', '\x1b', 'f'], 'alt+f escape f'],
  [['\x7f\x1b[3~\t\x1b[Z \x03'], 'backspace delete tab shift+tab space ctrl+c'],
  [['\x1b[0n\x1b[Ij'], 'j'],
  [['\x1b[20', '0~q\r', 'd\x1b[2', '01~j'], '<q\rd> j'],
  [['\x1b[200~never ends', '\x03'], 'ctrl+c'],
])('%j is %j', (batches, keys) => {
  expect(keysFrom(batches)).toBe(keys);
});
