import {basename} from 'node:path';
import {isBinary} from '../lines.ts';

const LOG_NAME = /\.(?:log|out|err|stdout|stderr|[oe]\d+)(?:\.\d+|\.txt)?$|^(?:slurm-|nohup|std(?:out|err)|logs?\b)/i;
/** Source code, documents and settings quote the output of trainings, but are none. */
const OTHER_NAME =
  /\.(?:py[ix]?|ipynb|(?:ba|z)?sh|sbatch|slurm|[ch](?:pp|c|u|uh)?|[cm]?[jt]sx?|rs|go|java|lua|jl|r|m|md|mdx|rst|tex|html?|xml|svg|css|ya?ml|toml|ini|cfg|lock|patch|diff|[ct]sv|jsonl|vocab)$|^(?:readme|licen[cs]e|changelog|requirements|makefile|dockerfile|merges|vocab)/i;
const CODE_OR_DOCUMENT = /^(?:#!|<[?!a-z])|^(?:```|#include |(?:def|class) \w+[(:]|from [\w.]+ import )/m;
const JSON_DOCUMENT = /^\s*(?:\{\s*["}]|\[\s*[[{"\]]|\[[\d\s.,eE+-]{100})/;
const OUTPUT_SIGN =
  /\d\d:\d\d:\d\d|\b(?:INFO|WARNING|DEBUG|NCCL|CUDA|srun|slurm\w*)\b|Warning: |\[rank\d|\d%\||\x1b\[|\b(?:step|iter|iteration|epoch|loss)\W{1,3}\d/i;

export function isNamedLikeLog(path: string): boolean {
  return LOG_NAME.test(basename(path));
}

/** Whether a file could be the output of a job. Its first metric may lie far beyond the head. */
export function mayBeOutput(head: Buffer, path: string): boolean {
  if (head.length === 0 || OTHER_NAME.test(basename(path)) || isBinary(head)) return false;
  if (isNamedLikeLog(path)) return true;
  const text = head.toString('latin1');
  if (JSON_DOCUMENT.test(text.slice(0, 1000))) return /^(?![\s{}[\]"\d-])/m.test(text.trimEnd());
  // Some trainers print their own source code first, into a text file.
  return /\.txt$/i.test(path) ? !text.includes('\n```') : !CODE_OR_DOCUMENT.test(text);
}

/** Whether text holds anything that programs print and data sets do not. */
export function showsOutput(text: string): boolean {
  return OUTPUT_SIGN.test(text);
}
