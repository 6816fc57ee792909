import {type Extent, Mistake, type Word} from './syntax.ts';

const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/y;

/** A position in a command's text. What a word may hold depends on where it stands, so there is no token list. */
export class Scanner {
  readonly text: string;
  /** Just after the last thing taken. */
  end = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Where the next thing starts. */
  get start(): number {
    let start = this.end;
    while (/\s/.test(this.text[start] ?? '')) start++;
    return start;
  }

  get done(): boolean {
    return this.start === this.text.length;
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.start;
    return pattern.exec(this.text);
  }

  take(pattern: RegExp): Word | undefined {
    const match = this.peek(pattern);
    if (!match) return undefined;
    this.end = match.index + match[0].length;
    return this.since(match.index);
  }

  /** Takes a quoted string, and gives what is inside the quotes. */
  takeQuoted(): Word | undefined {
    if (!this.peek(/["']/y)) return undefined;
    const match = this.peek(QUOTED);
    if (!match) throw new Mistake('this quote is never closed', {start: this.start, end: this.text.length});
    this.end = match.index + match[0].length;
    return {text: match[2] ?? match[1].replace(/\\(["\\])/g, '$1'), at: {start: match.index, end: this.end}};
  }

  since(start: number): Word {
    return {text: this.text.slice(start, this.end), at: {start, end: this.end}};
  }

  /** The next word, or the place just past the end. */
  get here(): Extent {
    return {start: this.start, end: this.start + (this.peek(/\S+/y)?.[0].length ?? 1)};
  }

  expected(what: string): Mistake {
    return new Mistake(`expected ${what}`, this.here);
  }
}
