/** What names alone rule out, so that weights, data sets and code are never touched. */
import {basename} from 'node:path';
import {isEventFile, TRAINER_STATE, WANDB_RUN} from '../layout.ts';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const NO_LOG_ENDINGS = words(`
  pt pth ckpt bin safetensors distcp gguf ggml onnx pb h5 hdf5 keras tflite nemo msgpack index meta engine pdparams
  pdopt model spm tiktoken pkl pickle joblib npy npz mat arrow parquet feather tfrecord tfrecords idx mds lmdb mdb
  zip tar gz tgz bz2 xz zst lz4 7z rar whl egg jar deb rpm iso sif sqsh img
  png jpg jpeg gif bmp tif tiff webp svg ico pdf eps ps exr nii dcm ply obj stl glb
  mp3 wav flac ogg opus m4a mp4 avi mov mkv webm ttf otf woff woff2 doc docx ppt pptx xls xlsx
  py pyc pyi pyx pyd ipynb sh bash zsh fish sbatch slurm c cc cpp cu cuh h hpp rs go java scala lua jl r rb pl
  js mjs cjs jsx ts tsx map css html htm xml rst tex bib proto cmake mk patch diff jinja o a so dylib dll exe class
  lock swp tmp part crdownload pid toml ini profile-empty
`);

const NO_LOG_NAMES = words(`
  readme readme.md readme.txt license license.txt license.md notice changelog.md contributing.md makefile dockerfile
  requirements.txt package.json package-lock.json tsconfig.json tokenizer.json tokenizer_config.json vocab.json
  vocab.txt merges.txt added_tokens.json special_tokens_map.json preprocessor_config.json generation_config.json
  wandb-summary.json wandb-metadata.json conda-environment.yaml debug-internal.log debug-core.log
`);

const NO_LOG_FOLDERS = words('node_modules site-packages dist-packages __pycache__ __macosx');
const HIDDEN_LOG_FOLDER = /^\.(?:hydra$|logs?|runs?|out|results|exp|wandb|tensorboard|tb|checkpoints?|submitit)/;
const WEIGHTS_PART =
  /\.data-\d{5}-of-\d{5}|\.(?:safetensors|bin)\.index\.json$|\.tfrecords?-\d|^checkpoint\.tmp|^core\.\d+$/;

export function mayBeLog(name: string, folderName: string): boolean {
  if (name.startsWith('.') || name.endsWith('~')) return false;
  // What follows `tfevents` is a host name, which may end in anything.
  if (isEventFile(name)) return !/\.(?:gz|zip|tmp|sagemaker-uploaded)$/.test(name);
  const lower = name.toLowerCase();
  if (folderName === 'wandb' && lower.startsWith('debug')) return false;
  const dot = lower.lastIndexOf('.');
  return !(
    NO_LOG_NAMES.has(lower) ||
    (dot > 0 && NO_LOG_ENDINGS.has(lower.slice(dot + 1))) ||
    WEIGHTS_PART.test(lower)
  );
}

export function mayHoldLogs(name: string, parentName: string): boolean {
  if (name.startsWith('.')) return HIDDEN_LOG_FOLDER.test(name);
  if (WANDB_RUN.test(parentName)) return name !== 'logs' && name !== 'tmp';
  if (parentName === 'files' && (name === 'media' || name === 'code')) return false;
  return !NO_LOG_FOLDERS.has(name.toLowerCase());
}

/** Whether an entry of this name shows that its folder is a Python environment. */
export function marksEnvironment(name: string): boolean {
  return name === 'pyvenv.cfg' || name === 'conda-meta';
}

/** The kind of log that only ever has such a name, if there is one. */
export function promisedBy(path: string): string | undefined {
  const name = basename(path);
  if (name.includes('out.tfevents.')) return 'a TensorBoard event file';
  if (name.endsWith('.wandb')) return 'a W&B log';
  return name === TRAINER_STATE ? 'a trainer state' : undefined;
}
