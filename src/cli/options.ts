import {parseArgs} from 'node:util';
import {didYouMean} from '../language/suggest.ts';
import {Mistake} from '../language/syntax.ts';
import {REPORT_FORMATS, type ReportFormat} from '../render/report.ts';

const FLAGS = {
  execute: {type: 'string', short: 'e', multiple: true},
  notebook: {type: 'string', short: 'n'},
  format: {type: 'string'},
  fresh: {type: 'boolean'},
  demo: {type: 'boolean'},
  help: {type: 'boolean', short: 'h'},
  version: {type: 'boolean', short: 'V'},
  licences: {type: 'boolean'},
} as const;

export const USAGE = `trainview: a notebook-style terminal explorer of ML training runs

Usage
  trainview [PATH...]                 explore the runs in folders or files ("." by default)
  trainview PATH... -e CMD [-e CMD]   run commands, print their results and exit
  trainview PATH... -n FILE           open a saved notebook; print it when piped

Options
  -e, --execute CMD    a command to run; -e help lists them
  -n, --notebook FILE  a notebook that save has written
      --format FORMAT  text, json, csv or md, for printed results
      --fresh          start without the cells and filters of last time
      --demo           open the made-up runs that come with trainview
      --licences       the licences of the libraries that it is built from
  -h, --help           this help; in the explorer, press ?
  -V, --version

Examples
  trainview ./runs
  trainview --demo -e events
  trainview ./runs -e 'runs min(eval_loss) sort min(eval_loss)'
  trainview ./runs -e 'steps last 500' -e 'stats loss' --format json
  trainview base.json slurm-42.out -e 'compare base slurm-42 within 1%'

Exit status
  0 done, 1 a "compare ... within" failed, 2 a wrong call or command, or no run found
`;

export type Options = {
  readonly paths: readonly string[];
  readonly commands: readonly string[];
  readonly notebook: string | undefined;
  /** Undefined unless asked for, since asking for one means printed output. */
  readonly format: ReportFormat | undefined;
} & Readonly<Partial<Record<'fresh' | 'demo' | 'help' | 'version' | 'licences', boolean>>>;

/** Throws `Mistake`. */
export function parseOptions(args: readonly string[]): Options {
  const {values, positionals} = parsed(args);
  const format = REPORT_FORMATS.find(known => known === values.format?.toLowerCase());
  if (values.format !== undefined && !format)
    throw new Mistake(`no format ${values.format}; use ${REPORT_FORMATS.join(', ')}`);
  return {...values, paths: positionals, commands: values.execute ?? [], notebook: values.notebook, format};
}

function parsed(
  args: readonly string[],
): ReturnType<typeof parseArgs<{options: typeof FLAGS; allowPositionals: true}>> {
  try {
    return parseArgs({args: [...args], options: FLAGS, allowPositionals: true});
  } catch (error) {
    const {message} = error as Error;
    const unknown = /^Unknown option '([^']*)'/.exec(message)?.[1];
    const flags = Object.keys(FLAGS).map(name => `--${name}`);
    throw new Mistake(
      unknown
        ? `no option ${unknown}; ${didYouMean(unknown, flags, 'see trainview --help')}`
        : `${message.split('\n')[0]}; see trainview --help`,
    );
  }
}
