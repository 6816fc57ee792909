import {ascending} from 'd3-array';

/** Text that sorts as people count: `run2` before `run10`, letter case aside, a folder right before what is in it. */
function naturalKey(name: string): string {
  const padded = name.toLowerCase().replace(/\d+/g, digits => digits.padStart(20, '0'));
  return `${padded.replaceAll('/', '\x01')}\0${name}`;
}

export function sortedByName<Item>(items: Iterable<Item>, nameOf: (item: Item) => string): Item[] {
  return Array.from(items, item => ({item, key: naturalKey(nameOf(item))}))
    .sort((a, b) => ascending(a.key, b.key))
    .map(({item}) => item);
}
