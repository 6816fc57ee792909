import type {Mention} from '../../model/batch.ts';
import type {RankMemory} from '../../model/run.ts';
import type {Sink} from '../sink.ts';
import {settingFromText, takeSetting} from '../trainer-notes.ts';
import {plainText, unlabelled} from './prefix.ts';

/** Every line that `Remarks` takes an interest in holds one of these, unless it is one of Megatron's arguments. */
export const REMARK_CUES = [
  'arguments -',
  ') memory',
  'successfully saved',
  'successfully loaded',
  'Saving model',
  'total steps',
];

export function mayBeRemark(shape: string): boolean {
  return REMARK_CUES.some(cue => shape.includes(cue));
}

const LONGEST = 20_000;
const ARGUMENT = /^ {1,3}(\w+) (?:\.+(?: |$)|(?<=\w{48} ) ?)(.*)$/;
/** Other lines within the arguments, from other ranks, after which the closing rule is taken to be lost. */
const MOST_STRAYS = 200;
const MEMORY = /\[Rank (\d+)\] \(after \d+ iterations\) memory \(MB\)((?: \| [a-z ]+: [\d.]+)+)/g;
const MEGATRON_SAVE = /successfully saved checkpoint (?:from|at) iteration +(?<step>\d+) to (?<folder>\S+)/;
const MEGATRON_LOAD =
  /successfully loaded checkpoint from (?<folder>\S+) (?:\[[^\]]{0,80}\] )?at iteration +(?<step>\d+)/;
const HUGGING_FACE_SAVE = /Saving model checkpoint to (\S*checkpoint-(\d+))$/;
const TORCHTITAN_TARGET = /Trainer is initialized with .{0,200}total steps (\d+)/;

/** Reads what trainers say besides their metrics: arguments, memory, checkpoints and how far they mean to go. */
export class Remarks {
  readonly #sink: Sink;
  readonly #memory = new Map<number, RankMemory>();
  #strays: number | undefined;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /** While set, lines without a cue matter too. */
  get inArguments(): boolean {
    return this.#strays !== undefined;
  }

  /** Returns whether the line was a setting, and so holds no point. */
  line(printed: string): boolean {
    const {text} = unlabelled(plainText(printed, LONGEST));
    if (text.includes('---- arguments ----')) this.#strays = 0;
    else if (text.includes('- end of arguments -')) this.#strays = undefined;
    else if (this.#strays !== undefined) {
      if (this.#takeArgument(text)) return true;
      if (++this.#strays > MOST_STRAYS) this.#strays = undefined;
    }
    this.#takeMemory(text);
    this.#takeCheckpoint(text);
    const target = TORCHTITAN_TARGET.exec(text)?.[1];
    if (target) this.#sink.note({target: Number(target), isTraining: true});
    return false;
  }

  #takeArgument(text: string): boolean {
    const match = ARGUMENT.exec(text);
    if (!match) return false;
    const [, key, printed] = match;
    const value = settingFromText(printed);
    takeSetting(this.#sink, key, value);
    if (key === 'save' && typeof value === 'string') this.#sink.note({outputFolder: value});
    if (/^train_(?:iters|samples)$/.test(key) && typeof value === 'number') this.#sink.note({isTraining: true});
    return true;
  }

  /** Ranks print at the same moment, so that one line may hold several reports. */
  #takeMemory(text: string): void {
    for (const [, rank, cells] of text.matchAll(MEMORY)) {
      const amounts = cells
        .split(' | ')
        .slice(1)
        .map(cell => cell.split(': '));
      this.#memory.set(Number(rank), {
        rank: Number(rank),
        unit: 'MiB',
        amounts: Object.fromEntries(amounts.map(([name, amount]) => [name, Number(amount)])),
      });
      this.#sink.note({memory: [...this.#memory.values()].sort((a, b) => a.rank - b.rank)});
    }
  }

  #takeCheckpoint(text: string): void {
    this.#mentionMegatron(MEGATRON_SAVE.exec(text)?.groups, 'saved');
    this.#mentionMegatron(MEGATRON_LOAD.exec(text)?.groups, 'loaded');
    const saved = HUGGING_FACE_SAVE.exec(text);
    if (saved) this.#sink.mention({path: saved[1], layout: 'hugging-face', step: Number(saved[2]), how: 'saved'});
  }

  /** A load at iteration 0 takes only weights, from some other training. */
  #mentionMegatron(found: Record<string, string> | undefined, how: Mention['how']): void {
    if (!found || (how === 'loaded' && Number(found.step) === 0)) return;
    const path = `${found.folder.replace(/\/$/, '')}/iter_${found.step.padStart(7, '0')}`;
    this.#sink.mention({path, layout: 'megatron', step: Number(found.step), how});
  }
}
