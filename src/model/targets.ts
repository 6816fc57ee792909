/** Settings by which the common trainers say at which step they stop. */
export const LAST_STEP_KEYS = ['max_steps', 'train_iters', 'max_iters', 'max_train_steps', 'trainer.max_steps'];

/** Every setting that may say how far a training means to go, the surest first. */
export const TARGET_KEYS = {
  steps: [...LAST_STEP_KEYS, 'num_train_steps', 'train_steps', 'total_steps'],
  epochs: ['epochs', 'num_epochs', 'max_epochs', 'n_epochs'],
};
