import {shortPath} from '../commands/cells/problems.ts';
import type {Extent, Mistake} from '../language/syntax.ts';
import {grouped} from '../model/figures.ts';
import type {Problem} from '../model/run.ts';
import {paint} from '../render/paint.ts';
import {widthOf} from '../render/text.ts';
import {lookOf} from './look.ts';

const MOST_PROBLEMS = 5;
/** Characters of a wrong command that are repeated. */
const MOST_QUOTED = 200;

/** Writes to stderr. Names in the lines may come from anywhere, so they are made inert like all other text. */
export function complain(...lines: readonly string[]): void {
  const look = {...lookOf(process.stderr, process.env), colours: 'plain'} as const;
  process.stderr.write(
    lines.map((text, index) => `${index === 0 ? 'trainview: ' : ''}${paint([{text}], look)}\n`).join(''),
  );
}

export function complainOfMistake({message, at}: Mistake, command: string): void {
  const pointer = at && at.start < MOST_QUOTED ? [`  ${pointerTo(at, command)}`] : [];
  complain(message, `  ${command.slice(0, MOST_QUOTED)}`, ...pointer);
}

function pointerTo({start, end}: Extent, command: string): string {
  const indent = ' '.repeat(widthOf(command.slice(0, start)));
  return indent + '^'.repeat(Math.max(1, widthOf(command.slice(start, end))));
}

export function complainOfProblems(problems: readonly Problem[]): void {
  for (const {file, line, message} of problems.slice(0, MOST_PROBLEMS))
    complain(`${shortPath(file)}${line ? `:${line}` : ''}: ${message}`);
  if (problems.length > MOST_PROBLEMS)
    complain(`and ${grouped(problems.length - MOST_PROBLEMS)} more; -e problems lists them all`);
}

export function complainOfNoRuns(paths: readonly string[], problems: readonly Problem[]): void {
  complainOfProblems(problems);
  complain(
    `no training run found in ${paths.join(', ')}`,
    '  It looked for TensorBoard event files, .wandb logs, MLflow stores, trainer_state.json, metrics as CSV, JSON or',
    '  JSON Lines, job output with steps and values, and checkpoints.',
    '  Name a folder or file that holds some, or see what it does with: trainview --demo',
  );
}

/** A reader that has seen enough, such as `head`, is no error, and leaves the exit status as it stands. */
export function endWhenOutputFails(status: () => number): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') complain(`cannot print: ${error.message}`);
    process.exit(error.code === 'EPIPE' ? status() : 2);
  });
}
