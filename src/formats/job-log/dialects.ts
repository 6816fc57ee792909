/** What is particular to one trainer's lines. Patterns are over shapes, in which `#` stands for a number. */
export type Dialect = {
  readonly pattern: RegExp;
  /** Rewordings that the general reader understands. They keep every `#`, in order. */
  readonly reword?: readonly (readonly [RegExp, string])[];
  readonly kind?: Kind;
  /** Whether a printed value stands for "not measured". */
  readonly isPlaceholder?: (name: string, value: number) => boolean;
  /** Set when every rank prints the line, so that only the first counts. */
  readonly everyRank?: boolean;
};

/** Lines that take more than reading their pairs. */
export type Kind =
  /** May have lost its loss. */
  | 'megatron'
  /** Takes its step from the progress bar. */
  | 'hugging-face'
  /** As `hugging-face`, unless its epochs are whole, as those of any script that prints a dict an epoch. */
  | 'dict'
  /** Sums up a finished training. */
  | 'summary'
  /** Closes the epoch that the line before it opened. */
  | 'keras'
  /** As `keras`, but a line drawn with no time left may come before the finished one. */
  | 'keras-early'
  /** Opens a block of `name=value` lines. */
  | 'block'
  /** Looks like a row, but holds no point. */
  | 'noise';

/** The first that matches a shape holds. */
export const DIALECTS: readonly Dialect[] = [
  // Megatron. Its validation metrics get the names that they have in its TensorBoard files.
  {
    pattern: /iteration ?# ?\/ ?# \| (?:consumed samples|elapsed time per|learning rate|lm loss)/,
    kind: 'megatron',
    // Printed for an interval whose steps were all skipped.
    isPlaceholder: (name, value) => name === 'lm loss' && value === 0,
  },
  {
    pattern: /validation\S{0,60} loss at (?:iteration # on test set|the end of training for test data) \|/,
    reword: [
      [/validation\S{0,60} loss at ([^|]*?)(?: on test set|the end [^|]*) \|/, '| $1 |'],
      [/ value:/g, ' test:'],
      [/ PPL:/g, ' test ppl:'],
    ],
  },
  {
    pattern: /validation\S{0,60} loss at (?:iteration #|the end of training for val)[^|]{0,30}\|/,
    reword: [
      [/ value:(?<=(validation\S{0,60}) loss at .{0,2000})/g, ' $1:'],
      [/ PPL:(?<=(validation\S{0,60}) loss at .{0,2000})/g, ' $1 ppl:'],
      [/validation\S{0,60} loss at (iteration #)?[^|]*\|/, '| $1 |'],
    ],
  },

  // Hugging Face
  {pattern: /\{['"]train_runtime['"]: /, kind: 'summary'},
  {pattern: /\{['"](?:loss['"]: .{0,4000}['"]learning_rate['"]|(?:eval|test)_[^'"]{1,80}['"]: )/, kind: 'hugging-face'},
  {pattern: /['"]loss['"]: .{0,4000}['"]epoch['"]: /, kind: 'dict'},

  // torchtitan. Pipeline stages before the last report a negative dummy loss.
  {
    pattern: /step: ?# loss: ?# (?:grad_norm: ?# )?memory: ?#GiB/,
    isPlaceholder: (name, value) => name.endsWith('loss') && value < 0,
    everyRank: true,
  },

  // nanoGPT
  {pattern: /iter #: loss #, time #ms, mfu #%/, isPlaceholder: (name, value) => name === 'mfu' && value === -100},
  // modded-nanogpt, whose average is NaN until timing starts
  {pattern: /step:#\/# .{0,80}step_avg:/, isPlaceholder: (name, value) => name === 'step_avg' && Number.isNaN(value)},

  // llm.c: its log file, then its standard output
  {pattern: /^ ?s:# (?:trl|tel|eval):#/, reword: [[/s:#/, 'step #']]},
  {
    pattern: /step #\/# \| (?:train )?loss #.{0,80}\| \(?# ms \|/,
    reword: [
      [/\(?# ms/, 'step time #ms'],
      [/#% \w+ MFU/, 'MFU #%'],
      [/# tok\/s\)?/, 'tok/s #'],
    ],
  },

  // Keras
  {pattern: /(?:^|[#:\]]) ?#\/# (?:\[[=>.]*\] - ETA|\[=*[>.]|- ETA)|#\/Unknown |\[[=>.]{9,99}\] - ETA/, kind: 'noise'},
  {pattern: /#\/# ━+ #s #\w+\/step - /, kind: 'keras-early'},
  {
    pattern:
      /(?:^ ?|#\/# \[=+\] |(?:^|(?<![Ee]poch)[#:\]]) ?#\/# )(?:- )?#s(?: -)?(?: #\w+\/\w+(?: -)?){0,2} [\w/]{1,80}: /,
    kind: 'keras',
  },

  // OLMo, OLMo-core and Composer
  {pattern: /\[(?:step|batch)=#\/(?:#|\?+)[,\]]/, kind: 'block'},

  // mmengine and mmcv
  {pattern: /\b(?:Epoch|Iter)\((?:train|val|test)\)/, reword: [[/(Epoch|Iter)\((\w+)\)/, '$2 $1']]},
  // TensorFlow's Estimator
  {pattern: /Saving dict for global step #:/, reword: [[/Saving dict for/, 'eval']]},
  // TensorFlow's Object Detection API
  {pattern: /Step # per-step time #s ?$/, kind: 'block'},
  // CLU, with which JAX programs write their metrics
  {pattern: /logging_writer\.py:#\] \[#\] /, reword: [[/\] \[#\] /, '] step # ']]},
  // timm
  {pattern: /Train: # \[ ?#\/#/, reword: [[/Train:/, 'Epoch']]},
  // fairseq's means over an epoch
  {
    pattern: /\| epoch # \| loss # .{0,2000}num_updates/,
    reword: [[/\| (?!num_updates)(?=\w+ #)(?<=epoch # .{0,2000})/g, '| epoch_']],
  },
  // PyTorch's tutorials and examples
  {pattern: /\[#, ?#\] loss/, reword: [[/\[#, ?#\]/, 'epoch # batch #']]},
  {pattern: /\[#\/#\] ?\[#\/#\]/, reword: [[/(?<!epoch:? ?)\[#\/#\] ?\[/i, 'epoch $&']]},
  // XGBoost and LightGBM
  {
    pattern: /^\[#\] (?:train|valid|eval|test)\S{0,60}[ :]/,
    reword: [
      [/^\[#\]/, 'step #'],
      [/'s /g, ' '],
    ],
  },
  // "Loss at step 100: 0.5"
  {
    pattern:
      /\b(?:loss|cost|accuracy|perplexity) (?:at|after|for|in|of) (?:step|iter|iteration|epoch|batch) # ?(?::|=|is) ?#/i,
    reword: [[/((?:[a-z]{1,20} )?[a-z]{1,20}) (?:at|after|for|in|of) (\w{1,9} #) ?(?::|=|is) ?#/i, '| $2 | $1: #']],
  },

  // The summary that W&B prints as a run ends
  {pattern: /wandb: /, kind: 'noise'},
];
