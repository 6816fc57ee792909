import {jobLog} from '../../../src/formats/job-log/index.ts';
import {read} from '../../read.ts';

/** What a log of these lines gives, with each curve also as `step:value` text. */
export function readLog(...lines) {
  const found = read(jobLog, `${lines.join('\n')}\n`, {path: '/runs/a/slurm-1.out'});
  const curves = Object.entries(found.series).map(([name, {step, value}]) => [
    name,
    step.map((at, index) => `${at}:${value[index]}`).join(' '),
  ]);
  return {...found, curves: Object.fromEntries(curves)};
}

export function bar(count, total, postfix = '') {
  return `\r ${Math.round((count / total) * 100)}%|██▍   | ${count}/${total} [00:04<00:09,  2.50it/s${postfix}]`;
}

export const WIPE = `\r${' '.repeat(30)}\r`;

export function traceback(error, label = '') {
  return ['Traceback (most recent call last):', '  File "train.py", line 9, in <module>', '    main()', error].map(
    line => label + line,
  );
}
