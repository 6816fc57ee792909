import {plainText} from './prefix.ts';

/** Every line that opens a table holds one of these. Ultralytics' rows are progress bars, which have cues already. */
export const TABLE_CUES = ['----------', 'gpu_mem'];

/** Characters of a line that are read, and cells of a box that are kept. */
const LONGEST = 400;
const MOST_CELLS = 1000;
const RULE = /^-{10,200}$/;
const CELL = /^\| +(\S[^|]{0,80}?) *\| ([^|\s]{0,40}) *\|$/;
const STEP_KEY = /(?:^|\/)(?:total[_ ]timesteps|(?:global_)?step)$/;
const EPOCH_HEADER = /^ *Epoch +GPU_mem +(\w[\w ]{0,200})$/i;
const EPOCH_ROW = /^ *(\d+\/\d+) +[\d.]+G +([\w. +-]{1,200}): +(\d+)%/;
const CLASS_HEADER = /^ *Class +Images +\w+ +([^|]{1,200}?): +\d+%/;
const CLASS_ROW = /^ *all +\d+ +\d+ +(\S.*)$/;
const SCORES: Readonly<Record<string, string>> = {P: 'precision', R: 'recall'};

/** Whether a line of a shape may begin a table, or go on with one after other lines. */
export function mayBeTable(shape: string): boolean {
  return /^ ?(?:-{10}|Epoch GPU_mem |#\/# #G |Class Images )/i.test(shape);
}

/** Rewrites the tables that some trainers print as lines of named values, for the general reader. */
export class Tables {
  /** While set, lines without a cue matter too. */
  isOpen = false;
  readonly #emit: (line: string) => void;
  /** Of a box of names and values, as Stable-Baselines3 and OpenAI's logger draw one between two rules. */
  #cells: string[] = [];
  #section = '';
  #step: string | undefined;
  /** Of Ultralytics' columns: their names, the last whole row of losses, and the epoch that awaits its scores. */
  #losses: string[] = [];
  #scores: string[] = [];
  #row: string | undefined;
  #epoch: string | undefined;

  constructor(emit: (line: string) => void) {
    this.#emit = emit;
  }

  /** Returns whether the line was part of a table. */
  line(printed: string): boolean {
    const text = plainText(printed, LONGEST);
    this.isOpen = this.#takeBox(text) || this.#takeColumns(text);
    return this.isOpen;
  }

  #takeBox(text: string): boolean {
    const [, key, value] = CELL.exec(text) ?? [];
    if (key === undefined) {
      if (this.#step) this.#emit([`global_step=${this.#step}`, ...this.#cells].join(' | '));
      this.#cells = [];
      this.#section = '';
      this.#step = undefined;
      return RULE.test(text);
    }
    if (value === '') this.#section = key;
    else if (STEP_KEY.test(key)) this.#step = value;
    else if (this.#cells.length < MOST_CELLS) this.#cells.push(`${this.#section}${key}=${value}`);
    return true;
  }

  #takeColumns(text: string): boolean {
    const row = EPOCH_ROW.exec(text);
    if (row) {
      this.#epoch = `epoch ${row[1]}`;
      this.#row = row[3] === '100' ? named(this.#epoch, this.#losses, row[2]) : undefined;
      return true;
    }
    if (this.#row) this.#emit(this.#row);
    this.#row = undefined;
    const losses = EPOCH_HEADER.exec(text)?.[1];
    const scores = CLASS_HEADER.exec(text)?.[1];
    const values = CLASS_ROW.exec(text)?.[1];
    if (losses) this.#losses = lossNames(losses);
    if (scores) this.#scores = scoreNames(scores);
    // The best weights are validated once more at the end.
    if (values && this.#epoch) this.#emit(named(this.#epoch, this.#scores, values));
    if (values) this.#epoch = undefined;
    return (losses ?? scores ?? values) !== undefined;
  }
}

/** The last two columns are the labels in a batch and the size of an image. */
function lossNames(header: string): string[] {
  return header
    .split(/ +/)
    .slice(0, -2)
    .map(name => `train/${name.includes('loss') ? name : `${name}_loss`}`);
}

/** Of "Box(P R mAP50) Mask(P R mAP50)", with the names that they have in `results.csv`. */
function scoreNames(header: string): string[] {
  let task = '';
  return header.split(/ +/).map(column => {
    if (column.includes('(')) task = `(${column[0]})`;
    const name = column.replace(/^\w*\(|[).:]/g, '');
    return `metrics/${SCORES[name] ?? name}${task}`;
  });
}

function named(counter: string, names: readonly string[], row: string): string {
  const values = row.split(/ +/);
  return [counter, ...names.map((name, index) => `${name}=${values[index]}`)].join(' | ');
}
