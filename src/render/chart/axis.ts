import {clamp} from '../../model/clamp.ts';
import type {RunEvent} from '../../model/event.ts';
import {type Chart, SEVERITY_TONES, type Tone} from '../../model/result.ts';
import {isUsable, placeOf} from '../../model/run.ts';
import type {Range} from '../../model/series.ts';
import type {Canvas} from './canvas.ts';
import type {Drawn} from './drawn.ts';
import {columnOf} from './reduce.ts';
import {roundTicks, timeTicks} from './ticks.ts';

const EVENT_SIGNS: Readonly<Partial<Record<RunEvent['kind'], string>>> = {'non-finite': '✕', resume: '↻'};

/** The x axis with its labels, and on it, each hiding the one before: ticks, checkpoints, events, non-finite values. */
export function drawAxis(canvas: Canvas, row: number, chart: Chart, drawn: readonly Drawn[], range: Range): void {
  const put = (x: number, sign: string, tone: Tone): void => {
    if (x >= range.from && x <= range.to) canvas.put(columnOf(x, range, canvas.width), row, sign, tone);
  };
  for (let column = 0; column < canvas.width; column++) canvas.put(column, row, '─', 'dim');
  const count = Math.max(2, Math.floor(canvas.width / 12));
  for (const {at, label} of (chart.x.isSeconds ? timeTicks : roundTicks)(range, count)) {
    if (chart.x.name === 'step' && !Number.isInteger(at)) continue;
    const start = columnOf(at, range, canvas.width) - (label.length >> 1);
    if (canvas.label(clamp(start, 0, canvas.width - label.length), row + 1, label, 'dim')) put(at, '┬', 'dim');
  }
  const crowded = chart.checkpoints.length > canvas.width / 2;
  for (const checkpoint of chart.checkpoints) {
    const x = chart.x.ofStep(placeOf(checkpoint) ?? NaN);
    if (isUsable(checkpoint)) put(x, '◆', 'accent');
    else if (canvas.at(columnOf(x, range, canvas.width), row) !== '◆')
      put(x, crowded && checkpoint.state === 'scheduled' ? '╌' : '◇', 'dim');
  }
  for (const [severity, tone] of Object.entries(SEVERITY_TONES)) {
    for (const event of chart.events)
      if (event.severity === severity) put(chart.x.ofStep(event.step), EVENT_SIGNS[event.kind] ?? '!', tone);
  }
  for (let column = 0; column < canvas.width; column++) {
    if (drawn.some(({extremes}) => extremes.nonFinite[column])) canvas.put(column, row, '✕', 'bad');
  }
}
