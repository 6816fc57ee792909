import {findEvents} from '../../../src/analysis/events/index.ts';
import {normals} from '../../demo/shapes.ts';
import {makeRun} from '../../make-run.ts';

export function eventsOf(run) {
  const work = findEvents(run);
  for (;;) {
    const {done, value} = work.next();
    if (done) return value;
  }
}

export function events(metrics, rest = {}) {
  return eventsOf(makeRun(metrics, rest));
}

/** Each event as "kind@step". */
export function found(metrics, rest = {}) {
  return events(metrics, rest).map(({kind, step}) => `${kind}@${step}`);
}

/** The values for steps 1 to `count`. `shape` gets the step and a source of normal noise. */
export function curve(count, shape, seed = 1) {
  const noise = normals(seed);
  return Array.from({length: count}, (_, index) => shape(index + 1, noise));
}

/** A loss that falls from 4 to 1 with 2% of noise, and that `change` may alter at each step. */
export function healthy(count, change = (value, _step) => value, seed = 1) {
  const shape = (step, noise) => change((1 + 3 * Math.exp((-5 * step) / count)) * (1 + 0.02 * noise()), step);
  return curve(count, shape, seed);
}

/** Puts `value` at the given steps. */
export function at(steps, value) {
  return (usual, step) => (steps.includes(step) ? value : usual);
}

export function from(first, value) {
  return (usual, step) => (step >= first ? value : usual);
}

export function checkpoint(step, rest = {}) {
  return {name: `ckpt-${step}`, step, state: 'resumable', layout: 'file', path: `/runs/run/ckpt-${step}`, ...rest};
}
