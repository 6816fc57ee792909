import type {Layout} from '../../model/run.ts';
import {COPY_FOLDER} from '../layout.ts';
import type {Entry, Spotted} from './found.ts';
import {numberIn} from './names.ts';

/** A folder has the layout if it is `named` so and has an entry that matches each of `holds`. */
type Rule = {readonly layout: Layout; readonly named?: RegExp; readonly holds?: readonly RegExp[]};

const NUMBERED = /^(?:[a-z_]+_)?\d+$/i;
const WEIGHTS = /\.(?:pth?|ckpt|safetensors|keras|h5|pdparams|msgpack|eqx|index)$|model.*\.bin$|^saved_model\.pb$/;
const WORD = '(?:checkpoint|ckpt|chkpt|snapshot)';
const COUNT = '(?:(?:global_?)?step|iter|iteration|epoch|ep|ba)[-_=]?\\d+k?';
const CHOSEN = '(?:best|last|latest|final)';

/** The first rule that fits decides. */
const RULES: readonly Rule[] = [
  {layout: 'hugging-face', named: COPY_FOLDER},
  {layout: 'hugging-face', holds: [/^trainer_state\.json$/, /^(?:optimizer\.(?:pt|bin)|optimizer_0|global_step\d+)$/]},
  {layout: 'megatron', named: /^iter_\d{7,}$/},
  {layout: 'megatron', named: /^(?:release|iter_\d+)$/, holds: [/^mp_rank_[\d_]+$|\.distcp$/]},
  {layout: 'nemo', named: /=/, holds: [/^(?:weights|context|common\.pt)$/]},
  {layout: 'lightning', named: /\.ckpt$/, holds: [/^(?:latest|meta\.pt)$|\.distcp$/]},
  {layout: 'deepspeed', holds: [/_(?:model|optim)_states\.pt$/]},
  {layout: 'olmo-core', named: /^step\d+(?:-tmp)?$/, holds: [/^(?:model_and_optim|\.metadata\.json)$/]},
  {layout: 'olmo', named: /^step\d+(?:-unsharded)?(?:-tmp)?$/, holds: [/^(?:train|rank0)\.pt$/]},
  {layout: 'olmo', named: /^step\d+(?:-unsharded(?:-tmp)?|-tmp)$/},
  {layout: 'olmo', named: /^step\d+$/, holds: [/^train$/, /^(?:model|config\.yaml)$/]},
  {layout: 'torchtitan', named: /^step-\d+$/, holds: [/\.distcp$|^\.metadata|^model\.safetensors\.index\.json$/]},
  {layout: 'dcp', holds: [/\.distcp$/]},
  {layout: 'deepspeed', named: /^global_step\d+$/},
  {layout: 'orbax', named: /\.orbax-checkpoint-tmp(?:-\d+)?$/},
  {layout: 'orbax', holds: [/^_CHECKPOINT_METADATA$/]},
  {layout: 'orbax', named: NUMBERED, holds: [/^(?:commit_success\.txt|_METADATA|manifest\.ocdbt)$/]},
];

/** What an older Orbax leaves in a numbered folder: a folder for each item. Seeds and experiments hold other things. */
const ORBAX_ITEM = /^(?:default|items|state|train_state)$/;
/** Names of no trainer in particular, so tight that a training's own folder does not have one. */
const SURELY_PLAIN = new RegExp(`^(?:${WORD}[-_]?\\d+|global_step_\\d+)$`, 'i');
const MAYBE_PLAIN = new RegExp(
  `^(?:(?:${WORD}|model|${CHOSEN})[-_])*(?:${COUNT}(?:[-_]${COUNT})?|${CHOSEN}(?:[-_](?:${WORD}|model))?)$`,
  'i',
);
const LOGS = /tfevents|\.(?:csv|log|out|jsonl)$|^(?:logs?|runs|wandb|tb|tensorboard|checkpoints?)$/;
/** Rules out, in one test of each entry, the folders that no rule without a name can fit. */
const TELLING = /_states\.pt$|\.distcp$|^(?:trainer_state\.json|_CHECKPOINT_METADATA)$/;

/** The layout of a folder that is a checkpoint. `files` are those in it that could be checkpoints of their own. */
export function layoutOfFolder(name: string, entries: readonly Entry[], files: readonly Spotted[]): Layout | undefined {
  const has = (pattern: RegExp): boolean => entries.some(entry => pattern.test(entry.name));
  const isTelling = has(TELLING);
  const rule = RULES.find(({named, holds = []}) => (named ? named.test(name) : isTelling) && holds.every(has));
  if (rule) return rule.layout;
  if (/^\d+$/.test(name) && has(ORBAX_ITEM) && entries.every(entry => entry.kind === 'folder')) return 'orbax';
  const isPlain = SURELY_PLAIN.test(name) || (MAYBE_PLAIN.test(name) && has(WEIGHTS));
  return isPlain && !has(LOGS) && !files.some(file => numberIn(file.name) !== undefined) ? 'file' : undefined;
}
