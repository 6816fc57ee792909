import {eachLeaf, isObject} from '../flatten.ts';
import {isHistory, SAMPLE_DEPTH, SAMPLE_ROWS, sampleOf} from './evidence.ts';
import {isVerbatim} from './names.ts';
import {cellOf} from './numbers.ts';
import type {Cell, Field, Recorder, Row} from './recorder.ts';

/** A JSON value as a cell. Numbers come in quotes too, and a list of one number is that number. */
export function jsonCell(value: unknown): Cell {
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (typeof value === 'string') return cellOf(value);
  return Array.isArray(value) && value.length === 1 && typeof value[0] === 'number' ? value[0] : undefined;
}

/** Records a JSON object as a row, with the keys of nested objects joined by `/`. Returns that row. */
export function addObject(recorder: Recorder, object: Record<string, unknown>, line?: number): Row {
  const fields: Field[] = [];
  const cells: Cell[] = [];
  const add = (name: string, value: unknown): void => {
    const field = recorder.field(name);
    fields.push(field);
    cells.push(isVerbatim(field) ? verbatim(value) : jsonCell(value));
  };
  for (const key in object) {
    const value = object[key];
    if (isObject(value)) eachLeaf(value, '/', add, key, 1);
    else add(key, value);
  }
  const row = {fields, cells, line, hasOwnFields: true};
  recorder.add(row);
  return row;
}

function verbatim(value: unknown): Cell {
  return Array.isArray(value) ? JSON.stringify(value) : ((value ?? undefined) as Cell);
}

/** Whether the first objects of a file are the rows of a training's history. */
export function areHistory(objects: readonly Record<string, unknown>[]): boolean {
  const rows = objects.slice(0, SAMPLE_ROWS).map(object => entriesOf(object, '', 0));
  // An opening row of settings says nothing about those that follow.
  return isHistory(sampleOf(rows)) || (rows.length > 1 && isHistory(sampleOf(rows.slice(1))));
}

function entriesOf(object: Record<string, unknown>, prefix: string, depth: number): [string, Cell][] {
  return Object.entries(object).flatMap(([key, value]): [string, Cell][] => {
    if (isObject(value)) return depth < SAMPLE_DEPTH ? entriesOf(value, `${prefix}${key}/`, depth + 1) : [];
    return [[prefix + key, Array.isArray(value) ? (jsonCell(value) ?? 'list') : jsonCell(value)]];
  });
}
