import type {Worker} from 'node:worker_threads';
import {Mistake} from '../language/syntax.ts';
import {readNotebook} from '../notebook/effects.ts';
import {complain, endWhenOutputFails} from './complaints.ts';
import {explore} from './explore.ts';
import {printResults} from './headless.ts';
import {type Options, parseOptions, USAGE} from './options.ts';

/** What differs between the npm package and the single executable. */
export type Installation = {
  readonly version: string;
  startWorker(): Worker;
  demoFolder(): string;
  licences(): string;
};

/** Runs the program, and gives its exit status. */
export async function main(args: readonly string[], installation: Installation): Promise<number> {
  try {
    const options = parseOptions(args);
    const answer = answerTo(options, installation);
    if (answer) {
      endWhenOutputFails(() => 0);
      await new Promise(written => process.stdout.write(answer, error => error || written(error)));
      return 0;
    }
    const named = [...(options.demo ? [installation.demoFolder()] : []), ...options.paths];
    const paths = named.length > 0 ? named : ['.'];
    const file = options.notebook;
    const script = file === undefined ? undefined : {file, lines: await readNotebook(file)};
    const call = {options, paths, script, startWorker: installation.startWorker};
    return await (isInteractive(options) ? explore(call) : printResults(call));
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    complain(error.message);
    return 2;
  }
}

/** The text that an option asks for in place of any runs. */
function answerTo({help, version, licences}: Options, installation: Installation): string | undefined {
  if (help) return USAGE;
  if (version) return `${installation.version}\n`;
  return licences ? installation.licences() : undefined;
}

function isInteractive({commands, format}: Options): boolean {
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  return hasTerminal && commands.length === 0 && !format;
}
