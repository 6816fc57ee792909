import type {Context} from '../commands/command.ts';
import {parse} from '../commands/index.ts';
import {Mistake} from '../language/syntax.ts';
import type {Result} from '../model/result.ts';

export type Outcome = Result | Mistake;

/** A cell's outcome, with a way to tell whether all that it was computed from is still the same. */
export type Computed = {readonly text: string; readonly outcome: Outcome; holdsIn(context: Context): boolean};

type Reading = (context: Context) => unknown;

/** Computes a cell, noting each field that it reads and each answer that it gets from the context. */
export function compute(text: string, context: Context): Computed {
  const readings: [Reading, unknown][] = [];
  const fields = new Set<keyof Context>();
  let open = true;
  const noted = (reading: Reading): unknown => {
    const value = reading(context);
    if (open) readings.push([reading, value]);
    return value;
  };
  const watched = new Proxy(context, {
    get(_, key: keyof Context) {
      if (typeof context[key] === 'function') {
        return (...args: unknown[]) => noted(now => (now[key] as (...args: unknown[]) => unknown)(...args));
      }
      const first = !fields.has(key);
      fields.add(key);
      return first ? noted(now => now[key]) : context[key];
    },
  });
  const outcome = attempt(text, watched);
  open = false;
  return {text, outcome, holdsIn: now => readings.every(([reading, value]) => reading(now) === value)};
}

/** One cell's failure, even a fault of ours, must not take the others with it. */
function attempt(text: string, context: Context): Outcome {
  try {
    const {statement, command} = parse(text);
    if ('show' in command) return command.show(statement, context);
    return new Mistake(`${command.name} is not run from a cell; type it into the command bar`);
  } catch (error) {
    return error instanceof Mistake ? error : new Mistake(`could not be computed: ${(error as Error).message}`);
  }
}
