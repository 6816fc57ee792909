import {
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  loadAll,
  mergeTag,
  type Schema,
  type TagDefinition,
} from 'js-yaml';
import {grouped} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';
import {tooDeep} from './complaints.ts';
import {isObject} from './flatten.ts';
import {settingFromText} from './trainer-notes.ts';

/** Values and characters that a document may stand for once its aliases are followed. */
const MOST_EXPANDED = 4e6;

type Mapping = Record<string, unknown>;

let schema: Schema | undefined;

/** The first document, as plain data. Python's tags build nothing. Throws `YAMLException` or `Refusal`. */
export function parseYaml(text: string): unknown {
  schema ??= CORE_SCHEMA.withTags(mergeTag, tagsFrom('tag:yaml.org,2002:'), tagsFrom('!'));
  return expanded(loadAll(text, {schema, json: true})[0], {left: MOST_EXPANDED}, []);
}

/** Reads whatever has an unknown tag as the text, list or mapping that it is written as. */
function tagsFrom(prefix: string): TagDefinition[] {
  const always = {matchByTagPrefix: true, identify: () => false};
  return [
    defineScalarTag(prefix, {
      ...always,
      resolve: (text, _, tag) => (text ? settingFromText(text) : tag.slice(tag.lastIndexOf(':') + 1)),
    }),
    defineSequenceTag<{tag: string; items: unknown[]}, unknown>(prefix, {
      ...always,
      create: tag => ({tag, items: []}),
      addItem: ({items}, item) => void items.push(item),
      finalize: ({tag, items}) => (/pathlib.*Path$/.test(tag) ? items.join('/').replace(/^\/\//, '/') : items),
    }),
    defineMappingTag<Mapping>(prefix, {
      ...always,
      create: () => Object.create(null),
      addPair(mapping, key, value) {
        mapping[typeof key === 'object' ? '?' : String(key)] = value;
        return '';
      },
      has: (mapping, key) => typeof key !== 'object' && String(key) in mapping,
      keys: Object.keys,
      get: (mapping, key) => mapping[String(key)],
    }),
  ];
}

/** A copy without aliases. One that leads back to what holds it, as a pickled object's parent does, becomes null. */
function expanded(value: unknown, budget: {left: number}, holders: unknown[]): unknown {
  budget.left -= typeof value === 'string' ? 8 + value.length : 8;
  if (budget.left < 0) throw new Refusal(`expands to more than ${grouped(MOST_EXPANDED)} characters, the limit`);
  if (typeof value !== 'object' || value === null) return value;
  if (holders.includes(value)) return null;
  if (holders.length >= LIMITS.nesting) throw tooDeep();
  const inner = [...holders, value];
  const copy = (item: unknown): unknown => expanded(item, budget, inner);
  if (!isObject(value)) return (value as unknown[]).map(copy);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [copy(key), copy(item)]));
}
