import {stripVTControlCharacters} from 'node:util';

const SRUN_LABEL = /^(?:P\d{1,3} )? {0,5}(\d{1,6}): /;
const RAY_ACTOR = /^\([\w.]{1,60} pid=\d{1,9}[^)]{0,60}\) /;
/** torchrun's `--tee` tag holds a local rank and has no space after it. PyTorch's own holds the global one. */
const TEE_TAG = /^\[[a-z_]{1,20}(\d{1,6})\]:(?:(?! [^ ])|(?<!rank\d+\]:))/;
const RANK_TAG = /^\[rank(\d{1,6})\]: ?/;
const RANK_NAMED = /\b(?:local_rank:|rank) ?(\d{1,6})\b|\btasks? (\d{1,6})\b/i;

/** The first `length` characters of a line, without colour codes or trailing space. */
export function plainText(line: string, length: number): string {
  return stripVTControlCharacters(line.slice(0, length)).trimEnd();
}

/** A line without the labels that launchers put before it, and the rank that it comes from or speaks of. */
export function unlabelled(line: string): {text: string; rank: number | undefined} {
  let text = line;
  let rank: string | undefined;
  for (const label of [SRUN_LABEL, RAY_ACTOR, TEE_TAG, RANK_TAG]) {
    const match = label.exec(text);
    if (!match) continue;
    text = text.slice(match[0].length);
    rank = match[1] ?? rank;
  }
  const named = RANK_NAMED.exec(text);
  rank = /\[rank\d+\]: /.test(line) ? rank : (named?.[1] ?? named?.[2] ?? rank);
  return {text, rank: rank === undefined ? undefined : Number(rank)};
}
