/** The names that trainers and trackers give their files and folders. */

export const TRAINER_STATE = 'trainer_state.json';

/** A Hugging Face checkpoint, which holds a copy of the whole history so far. */
export const COPY_FOLDER =
  /^(?:(?:tmp-)?checkpoint-\d+|last-checkpoint|checkpoint-(?:last|best|final)|best-checkpoint)$/;

export const WANDB_RUN = /^(?:offline-)?run-\d{8}_\d{6}-/;

export const MLFLOW_RUN = /^[0-9a-f]{32}$/;

export function isEventFile(name: string): boolean {
  return name.includes('tfevents') && !name.endsWith('.profile-empty');
}

/** Whether a trainer chose the file's name, so that only its folder says which experiment it is. */
export function isNamedByTrainer(name: string): boolean {
  return isEventFile(name) || name === TRAINER_STATE || name.endsWith('.wandb');
}
