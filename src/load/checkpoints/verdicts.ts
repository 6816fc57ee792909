import {dirname} from 'node:path';
import type {Checkpoint, CheckpointState, Layout} from '../../model/run.ts';
import {HEADER_BYTES} from './flaws.ts';
import type {Found} from './found.ts';
import {countsIn, ENDING} from './names.ts';
import {headOf, type Part, partAt} from './parts.ts';

export type Verdict = Pick<Checkpoint, 'state' | 'detail' | 'savedAt'>;
/** Judges files in which no flaw shows. Undefined: they are no checkpoint after all. */
type Judge = (parts: readonly Part[], found: Found) => Verdict | undefined;

const RESUMABLE: Verdict = {state: 'resumable'};
const PRESENT: Verdict = {state: 'present'};
const NO_OPTIMIZER: Verdict = {state: 'weights-only', detail: 'no optimizer state'};
const NO_WEIGHTS = partial('no weights');

const OPTIMIZER = /(?:^|[-_./])(?:optim|optimi[sz]er|opt)(?![a-z])|\.pdopt$/i;
const BOOKKEEPING = /(?:^|\/)(?:training_args|scheduler|scaler|rng_state|random_states|sampler|train|tokenizer)[^/]*$/;

export function partial(detail: string): Verdict {
  return {state: 'partial', detail};
}

function find(parts: readonly Part[], pattern: RegExp): Part | undefined {
  return parts.find(({name}) => pattern.test(name));
}

function weightsIn(parts: readonly Part[]): Part[] {
  const canHoldWeights = (name: string): boolean => ENDING.test(name) || /\.(?:distcp|pb|data-\d+-of-\d+)$/.test(name);
  return parts.filter(({name}) => canHoldWeights(name) && !OPTIMIZER.test(name) && !BOOKKEEPING.test(name));
}

/** By the names of the tensors, which an index holds as plain text. `mark` is in every real index of its kind. */
function byIndex(index: Part | undefined, mark: string, otherwise: CheckpointState): Verdict {
  const text = headOf(index, HEADER_BYTES);
  if (/optim|opt_state/i.test(text)) return RESUMABLE;
  if (!text.includes(mark)) return {state: otherwise};
  return text.length < HEADER_BYTES ? NO_OPTIMIZER : PRESENT;
}

function distributed(parts: readonly Part[], otherwise: CheckpointState): Verdict {
  if (!find(parts, /\.distcp$/)) return NO_WEIGHTS;
  return byIndex(find(parts, /(?:^|\/)\.metadata$/), 'state_dict_metadata', otherwise);
}

/** A trainer names its newest whole save in a file beside the checkpoints, once that save is done. */
function pastTracker({name, path}: Found, tracker: string): Verdict | undefined {
  const latest = /^(?:global_step)?(\d+)\s*$/.exec(headOf(partAt(dirname(path), tracker), 64));
  const isPast = latest && (countsIn(name).step ?? 0) > Number(latest[1]);
  return isPast ? partial(`newer than ${tracker} says: unfinished or abandoned`) : undefined;
}

const huggingFace: Judge = parts => {
  if (weightsIn(parts).length === 0) return NO_WEIGHTS;
  if (!find(parts, OPTIMIZER)) return NO_OPTIMIZER;
  // Accelerate's own saves have the same folder names, and no trainer state.
  if (find(parts, /^random_states_\d+\.pkl$/)) return RESUMABLE;
  if (!find(parts, /^trainer_state\.json$/)) return partial('no trainer_state.json, which is written last');
  return find(parts, /^scheduler\.pt$|optim_states\.pt$/) ? RESUMABLE : {...NO_OPTIMIZER, detail: 'no scheduler state'};
};

const megatron: Judge = (parts, found) => {
  const past = pastTracker(found, 'latest_checkpointed_iteration.txt');
  if (past) return past;
  if (find(parts, /\.distcp$|\.zarray$/)) {
    if (!find(parts, /^metadata\.json$/)) return partial('no metadata.json, which is written last');
    return find(parts, /\.distcp$/) ? distributed(parts, 'resumable') : PRESENT;
  }
  if (!find(parts, /^mp_rank_[\d_]+\/model_(?:optim_)?rng\.pt$/)) return plain(parts, found);
  return found.name === 'release' ? NO_OPTIMIZER : RESUMABLE;
};

const deepspeed: Judge = (parts, found) => {
  const past = pastTracker(found, 'latest');
  if (past) return past;
  if (!find(parts, /_model_states\.pt$/)) return find(parts, /_optim_states\.pt$/) ? NO_WEIGHTS : plain(parts, found);
  // Without ZeRO, the optimizer is inside the model's file.
  return find(parts, /_optim_states\.pt$/) ? RESUMABLE : PRESENT;
};

const torchtitan: Judge = parts =>
  find(parts, /^model\.safetensors\.index\.json$/) ? NO_OPTIMIZER : distributed(parts, 'resumable');

const lightning: Judge = (parts, found) => {
  const markers = [found.name, found.name.replace(/\.ckpt$/, '')].map(name => `${name}-unfinished`);
  if (found.layout === 'nemo' && markers.some(marker => partAt(dirname(found.path), marker))) {
    return partial('marked as unfinished');
  }
  return find(parts, /\.distcp$/) ? distributed(parts, 'present') : plain(parts, found);
};

const orbax: Judge = parts => {
  const metadata = find(parts, /^_CHECKPOINT_METADATA$/);
  const isCommitted = find(parts, /^commit_success\.txt$/);
  const text = headOf(metadata, HEADER_BYTES);
  const nanoseconds = /"commit_timestamp_nsecs": ?(\d+)/.exec(text)?.[1];
  if (text.includes('init_timestamp_nsecs') && !nanoseconds && !isCommitted) return partial('never committed');
  const hasItems = find(parts, /(?:^|\/)(?:_METADATA|_sharding|checkpoint|manifest\.ocdbt|\.zarray)$/);
  if (!metadata && !isCommitted && !hasItems) return undefined;
  const savedAt = nanoseconds ? Number(nanoseconds) / 1e9 : undefined;
  const indexes = parts.filter(({name}) => /(?:^|\/)_METADATA$/.test(name));
  const verdicts = indexes.map(index => byIndex(index, 'tree_metadata', 'present'));
  const hasOptimizer = find(parts, OPTIMIZER) || verdicts.includes(RESUMABLE);
  return {...(hasOptimizer ? RESUMABLE : (verdicts[0] ?? PRESENT)), savedAt};
};

const olmo: Judge = (parts, found) => {
  if (find(parts, /^rank0\.pt$/)) return RESUMABLE;
  return weightsIn(parts).length > 0 && !find(parts, OPTIMIZER) ? NO_OPTIMIZER : plain(parts, found);
};

const olmoCore: Judge = parts => {
  if (!find(parts, /^(?:model_and_optim\/)?\.metadata$/)) return partial('no .metadata, which is written last');
  if (!find(parts, /^\.metadata\.json$/)) return partial('no .metadata.json, which is written last');
  return find(parts, /^train\/rank0\.pt$/) ? RESUMABLE : {...NO_OPTIMIZER, detail: 'no trainer state'};
};

const tensorflow: Judge = (parts, {name}) => {
  const index = find(parts, /\.index$/);
  // In the oldest format, the prefix itself is the file.
  if (!index) return parts.some(part => part.name === name) ? PRESENT : partial('no .index file');
  if (!find(parts, /\.data-\d+-of-\d+$/)) return partial('no .data files');
  return /optimizer|Adam|Momentum|RMSProp|Adagrad/.test(headOf(index, HEADER_BYTES)) ? RESUMABLE : PRESENT;
};

/** A pickle may or may not hold an optimizer; safetensors beside nothing else do not. */
const plain: Judge = (parts, {files}) => {
  const weights = files ? parts.filter(({name}) => name === files[0]) : weightsIn(parts);
  if (weights.length === 0)
    return parts.every(({name}) => /\.(?:json|ya?ml|md|txt)$/.test(name)) ? NO_WEIGHTS : PRESENT;
  if (parts.some(part => OPTIMIZER.test(part.name) && !weights.includes(part))) return RESUMABLE;
  return weights.every(({name}) => /\.(?:safetensors|nemo)$|pytorch_model[^/]*\.bin$/.test(name))
    ? NO_OPTIMIZER
    : PRESENT;
};

export const JUDGES: Readonly<Record<Layout, Judge>> = {
  'hugging-face': huggingFace,
  megatron,
  deepspeed,
  dcp: parts => distributed(parts, 'present'),
  torchtitan,
  lightning,
  nemo: lightning,
  orbax,
  olmo,
  'olmo-core': olmoCore,
  tensorflow,
  ultralytics: plain,
  mmengine: plain,
  file: plain,
};
