import {basename, dirname} from 'node:path';
import {quote} from 'shlex';
import {CONTROLS, inertJson} from '../model/controls.ts';
import {type Checkpoint, isUsable, type Layout} from '../model/run.ts';

type Hint = (checkpoint: Checkpoint) => string | undefined;

/** A JSON string is a Python one too. */
const python = inertJson;

const lightning: Hint = ({path}) => `trainer.fit(model, ckpt_path=${python(path)})`;

const megatron: Hint = ({path, step, state}) => {
  const load = `--load ${shell(dirname(path))}`;
  if (step === undefined) return load;
  return `${load} --ckpt-step ${step}${state === 'weights-only' ? ' --no-load-optim --no-load-rng' : ''}`;
};

/** A manager finds a step only by the prefix and padding that it was saved with. */
const orbax: Hint = ({path}) => {
  const [, prefix, digits] = /^(?:(.+)_)?(\d+)$/.exec(basename(path)) ?? [];
  if (!digits) return `ocp.StandardCheckpointer().restore(${python(path)})`;
  const naming = [
    ...(prefix ? [`step_prefix=${python(prefix)}`] : []),
    ...(/^0./.test(digits) ? [`step_format_fixed_length=${digits.length}`] : []),
  ];
  const options = naming.length > 0 ? `, options=ocp.CheckpointManagerOptions(${naming.join(', ')})` : '';
  return `ocp.CheckpointManager(${python(dirname(path))}${options}).restore(${Number(digits)})`;
};

const TO_RESUME: Readonly<Record<Layout, Hint>> = {
  'hugging-face': ({path}) => `--resume_from_checkpoint ${shell(path)}`,
  megatron,
  deepspeed: ({path}) => `engine.load_checkpoint(${python(dirname(path))}, tag=${python(basename(path))})`,
  dcp: ({path}) => `dcp.load(state_dict, checkpoint_id=${python(path)})`,
  torchtitan: ({path, step}) => `--checkpoint.folder ${shell(dirname(path))} --checkpoint.load_step ${step ?? -1}`,
  lightning,
  nemo: lightning,
  orbax,
  olmo: ({path}) => `--load_path=${shell(path)}`,
  'olmo-core': ({path}) => `--trainer.load_path=${shell(path)}`,
  tensorflow: ({path}) => `checkpoint.restore(${python(path)})`,
  ultralytics: ({path}) => `yolo train resume model=${shell(path)}`,
  mmengine: ({path}) => `--resume ${shell(path)}`,
  file: () => undefined,
};

/** The trainer's own way to go on from a checkpoint, as one line: its flags, or Python where it has none. */
export function resumeHint(checkpoint: Checkpoint): string | undefined {
  return isUsable(checkpoint) ? TO_RESUME[checkpoint.layout](checkpoint) : undefined;
}

/** One word for a shell. What cannot be shown is spelled out in `$'…'`, so that the line pastes as it reads. */
function shell(text: string): string {
  const spelled = (character: string): string =>
    [...Buffer.from(character)].map(byte => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return text.search(CONTROLS) < 0 ? quote(text) : `$'${text.replace(/['\\]/g, '\\$&').replace(CONTROLS, spelled)}'`;
}
