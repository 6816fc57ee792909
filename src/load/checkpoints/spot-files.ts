import {group} from 'd3-array';
import type {Layout} from '../../model/run.ts';
import {type Entry, type Spotted, STORE} from './found.ts';
import {CHECKPOINT_WORD, CHOSEN_WORD, countsIn, ENDING, numberIn, SURE_ENDING, words} from './names.ts';

/** What follows the prefix in the files of a TensorFlow checkpoint. */
export const TENSORFLOW_ENDING = /\.(?:index|meta|data-\d+-of-\d+)$/;
const CANDIDATE = new RegExp(`${ENDING.source}|${TENSORFLOW_ENDING.source}`, 'i');

const MODEL_WORD = words('models?|weights?|params|net[gd]?|network|generator|discriminator|agent|policy|actor|ema');
const NO_MODEL_WORD = words(
  'data(?:set)?|shards?|chunks?|tokens|tokenizer|vocab|samples?|pred(?:iction)?s?|outputs?|results?|logits|' +
    'embeddings?|features?|feats|activations?|grads?|gradients?|buffer|cache|stats|history|config|args|pretrained|' +
    '\\d+-of-\\d+',
);
/** Names a file that is saved beside the weights, to resume from. */
const COMPANION = /^(?:.*[-_.])?(?:optim|optimi[sz]er|opt|scheduler|scaler|rng)(?![a-z])/i;
const RANK = /[-_.]rank[-_]?\d+(?=\.[a-z.]+$)/i;

/** The checkpoints among the files of the folder called `folderName`. */
export function spotFiles(folderName: string, entries: readonly Entry[]): Spotted[] {
  const names: string[] = [];
  for (const {name, kind} of entries) if (kind === 'file' && CANDIDATE.test(name) && name[0] !== '.') names.push(name);
  if (names.length === 0) return [];
  const has = (name: string): boolean => entries.some(entry => entry.name === name && entry.kind === 'file');
  const prefixed = names.filter(name => TENSORFLOW_ENDING.test(name));
  const single = names.filter(name => !TENSORFLOW_ENDING.test(name));
  const weights = spotWeights(single, folderName, has('last_checkpoint'));
  const taken = new Set(weights.map(({name}) => name));
  return [...weights, ...spotPrefixes(prefixed, has('checkpoint')).filter(({name}) => !taken.has(name))];
}

/** Search indexes and game assets end in `.index` and `.meta` too, and a downloaded model has no state file. */
function spotPrefixes(names: readonly string[], hasStateFile: boolean): Spotted[] {
  return [...group(names, name => name.replace(TENSORFLOW_ENDING, ''))]
    .filter(([prefix, files]) => {
      if (hasStateFile) return true;
      const isTensorFlow = CHECKPOINT_WORD.test(prefix) || files.some(file => /\d$/.test(file));
      return isTensorFlow && (numberIn(prefix) !== undefined || CHOSEN_WORD.test(prefix));
    })
    .map(([name, files]) => ({name, layout: 'tensorflow', files}));
}

/** The files of one save's ranks are one checkpoint, and a companion goes with the weights that have its number. */
function spotWeights(names: readonly string[], folderName: string, hasLastCheckpoint: boolean): Spotted[] {
  const inStore = STORE.test(folderName);
  const isCompanion = (name: string): boolean => COMPANION.test(name) && !MODEL_WORD.test(name) && !name.includes('=');
  const companions = group(names.filter(isCompanion), numberIn);
  const weights = names.filter(name => !isCompanion(name) && isCheckpointFile(name.replace(RANK, ''), inStore));
  return [...group(weights, name => name.replace(RANK, '')).values()].map(files => {
    const name = files.sort()[0];
    const key = companions.size > 0 ? numberIn(name) : undefined;
    const layout = layoutOfFile(name, folderName, hasLastCheckpoint);
    return {name, layout, files: key === undefined ? files : [...files, ...(companions.get(key) ?? [])]};
  });
}

function isCheckpointFile(name: string, inStore: boolean): boolean {
  const bare = name.replace(ENDING, '');
  const saysCheckpoint = CHECKPOINT_WORD.test(bare);
  const saysModel = saysCheckpoint || MODEL_WORD.test(bare);
  if (!saysModel && !SURE_ENDING.test(name) && !(inStore && /\.h(?:df)?5$/.test(name))) return false;
  if (!saysCheckpoint && !bare.includes('=') && NO_MODEL_WORD.test(bare)) return false;
  if (CHOSEN_WORD.test(bare) || /^(?:checkpoint|ckpt|snapshot)$/i.test(bare)) return true;
  const {step, epoch, number, stem = ''} = countsIn(name);
  if ((step ?? epoch) !== undefined) return true;
  return number !== undefined && (saysModel || inStore || name.endsWith('.ckpt') || /^[GD]_$/.test(stem));
}

function layoutOfFile(name: string, folderName: string, hasLastCheckpoint: boolean): Layout {
  if (/--.*=.*\.ckpt$|\.nemo$/.test(name)) return 'nemo';
  if (/(?:=.*|^last(?:-v\d+)?|^hpc_ckpt_\d+|^epoch_\d+)\.ckpt$/.test(name)) return 'lightning';
  if (folderName === 'weights' && /^(?:last|best|epoch\d+)\.pt$/.test(name)) return 'ultralytics';
  return hasLastCheckpoint && /(?:^|_)(?:epoch|iter)_\d+\.pth$/.test(name) ? 'mmengine' : 'file';
}
