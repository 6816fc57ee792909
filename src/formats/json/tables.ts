import {plainName} from '../../model/roles.ts';
import {isOutcome, meaningOf} from '../rows/names.ts';
import {addObject, areHistory} from '../rows/objects.ts';
import {Recorder} from '../rows/recorder.ts';
import type {Sink} from '../sink.ts';
import type {Table} from './contents.ts';

/** Over plain names. `values` and `latest` name no split. */
const HELD_OUT = /(?<![a-z])(val(?:id(?:ation)?)?(?!ue)|eval|test)/;

/**
 * Records the lists of rows in a document. Of several, one named for held-out data would otherwise share its metrics'
 * names with the training's. Lists that start alike are trainings side by side, of which none supersedes another.
 */
export function readTables(tables: readonly Table[], sink: Sink): void {
  const histories = tables.filter(({rows}) => areHistory(rows));
  const areSideBySide = new Set(histories.map(startOf)).size < histories.length;
  for (const {name, rows} of histories) {
    const run = areSideBySide ? runOf(name) : '';
    const recorder = new Recorder(run ? sink.part(run) : sink);
    const split = tables.length > 1 ? splitOf(name) : undefined;
    for (const row of rows) addObject(recorder, split ? {...row, split} : row);
  }
}

function splitOf(name: string): string | undefined {
  return HELD_OUT.exec(plainName(name))?.[1];
}

/** `adam` for `adam/train` and `adam/val` alike. */
function runOf(name: string): string {
  const keys = name.split('/');
  const last = keys[keys.length - 1];
  return splitOf(last) || /^train/i.test(last) ? keys.slice(0, -1).join('/') || name : name;
}

/** Equal for lists whose first rows give the same measures at the same step. */
function startOf({name, rows: [first]}: Table): string {
  const keys = Object.keys(first).sort();
  const counts = keys.filter(key => meaningOf(key).purpose === 'counter').map(key => first[key]);
  const measures = keys.filter(isOutcome);
  return JSON.stringify([splitOf(name), counts, measures.length > 0 ? measures : keys]);
}
