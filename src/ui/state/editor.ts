import {createInterface, type Interface} from 'node:readline';
import {PassThrough, Writable} from 'node:stream';
import {inert} from '../../render/text.ts';
import type {Key} from '../keys.ts';

const MOST_PASTED = 10_000;

/** A line of text being typed. Node's readline does the editing and the history, and draws into nothing. */
export class Editor {
  readonly #readline: Interface;

  /** `history` is newest first. */
  constructor(text: string, history: readonly string[] = []) {
    const output = new Writable({write: (_chunk, _encoding, done) => done()});
    this.#readline = createInterface({
      input: new PassThrough(),
      output,
      terminal: true,
      history: [...history],
      prompt: '',
    });
    this.insert(text);
  }

  get text(): string {
    return this.#readline.line;
  }

  get caret(): number {
    return this.#readline.cursor;
  }

  press({name, text, keypress}: Key): void {
    if (text !== undefined)
      this.insert(name === 'paste' ? text.slice(0, MOST_PASTED).replace(/\s*[\r\n]+\s*$/, '') : text);
    // Readline would take these for the end of its input, or for a finished line.
    else if (keypress && !(name === 'ctrl+d' && this.text === '') && !/tab|enter/.test(name))
      this.#readline.write(null, keypress);
  }

  insert(text: string): void {
    if (text) this.#readline.write(inert(text));
  }

  /** Puts `text` in place of what stands between `start` and the caret. */
  replaceFrom(start: number, text: string): void {
    while (this.caret > start) this.#readline.write(null, {name: 'backspace'});
    this.insert(text);
  }
}
