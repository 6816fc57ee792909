import {maxIndex, sum} from 'd3-array';
import type {Series} from '../../model/series.ts';

/** Each version of Ultralytics adds up these columns, over boxes, masks and poses, with one of these weightings. */
const COLUMNS = [
  /^metrics\/mAP(?:50|_0\.5)(?:\([BMP]\))?$/,
  /^metrics\/mAP(?:50-95|_0\.5:0\.95)(?:\([BMP]\))?$/,
  /^metrics\/accuracy_top[15]$/,
];
const WEIGHTINGS = [
  [0.1, 0.9, 0.5],
  [0, 1, 0.5],
];

/** The epoch that Ultralytics last saved as `best.pt`; undefined where its versions would differ, as files do not tell which ran. */
export function fittestStepOf(metrics: ReadonlyMap<string, Series>): number | undefined {
  const terms = [...metrics]
    .map(([name, series]) => ({series, kind: COLUMNS.findIndex(column => column.test(name))}))
    .filter(({kind}) => kind >= 0);
  if (terms.length === 0) return undefined;
  const {step} = terms[0].series;
  const [older, newer] = WEIGHTINGS.map(weights => {
    const fitness = step.map((_, at) => sum(terms, ({series, kind}) => weights[kind] * series.value[at]));
    // A later epoch that equals the best is saved over it.
    return step.length - 1 - maxIndex(fitness.reverse());
  });
  return older === newer ? step[older] : undefined;
}
