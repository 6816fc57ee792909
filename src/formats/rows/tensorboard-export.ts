import {parse} from 'node:path';
import type {Sink} from '../sink.ts';

/** The metric of a file downloaded from TensorBoard, which only its name tells. Notes the run's name if that is there too. */
export function exportedMetric(path: string, sink: Sink): string {
  const name = parse(path).name.replace(/ ?\(\d+\)$/, '');
  const [, run, tag] = /^run[-_](.*?)-tag-(.+)$/.exec(name) ?? [];
  if (run && run !== '.') sink.note({title: run});
  return tag ?? (name || 'value');
}
