import type {Context} from '../commands/command.ts';
import {complete} from '../commands/complete.ts';
import {COMMANDS} from '../commands/index.ts';
import {usageOf} from '../commands/usage.ts';
import type {Mistake} from '../language/syntax.ts';
import {dim, type Line} from '../model/result.ts';
import {clip, spaces, widthOf, wrap} from '../render/text.ts';
import type {Editor} from './state/editor.ts';
import type {Bar} from './state/explorer.ts';

/** Columns before a field's text, and those kept free after its caret. */
const PROMPT = 2;
const LOOKAHEAD = 2;

/** How many characters of a text that is too long are out of sight on the left. */
function offsetOf({text, caret}: Editor, width: number): number {
  let offset = Math.max(0, caret - width);
  while (offset < caret && widthOf(text.slice(offset, caret)) > width - PROMPT - LOOKAHEAD) offset++;
  return offset;
}

/** A text field with its prompt and caret. */
export function fieldLine(prompt: string, editor: Editor, width: number): Line {
  const {text, caret} = editor;
  const under = String.fromCodePoint(text.codePointAt(caret) ?? 32);
  const line: Line = [
    {text: prompt.padStart(PROMPT), tone: 'accent', bold: true},
    {text: text.slice(offsetOf(editor, width), caret)},
    {text: under, inverse: true},
    {text: text.slice(caret + under.length)},
  ];
  return clip(line, width);
}

/** Above the command bar: a mistake with a pointer to its word, or else the command's usage and what could come next. */
export function assistanceLines({editor, mistake, cycle}: Bar, context: Context, width: number): Line[] {
  if (mistake) return complaint(mistake, editor, width);
  const {words} = cycle ?? complete(editor.text.slice(0, editor.caret), context);
  return [[dim(` ${usageFor(editor.text, words[cycle?.index ?? 0])}`)], offers(words, cycle?.index, width)];
}

function complaint({message, at}: Mistake, editor: Editor, width: number): Line[] {
  const lines = wrap([{text: message, tone: 'bad'}], width - 1).map(line => [spaces(1), ...line]);
  const offset = offsetOf(editor, width);
  if (!at || at.start < offset) return lines;
  const pointer = '▾'.repeat(Math.max(1, widthOf(editor.text.slice(at.start, at.end))));
  return [...lines, [spaces(PROMPT + widthOf(editor.text.slice(offset, at.start))), {text: pointer, tone: 'bad'}]];
}

/** While the verb is still being typed, the usage is that of its likeliest completion. */
function usageFor(text: string, completion: string | undefined): string {
  const [verb, ...rest] = text.toLowerCase().trimStart().split(/\s/);
  const guess = verb && rest.length === 0 ? completion : undefined;
  const command = COMMANDS.get(verb) ?? COMMANDS.get(guess ?? '');
  return command
    ? `${usageOf(command)}  ${command.summary}`
    : 'a cell, such as plot loss, or a change of view, such as steps 1k..5k';
}

/** The completions, slid along so that the chosen one and the next are in sight. */
function offers(words: readonly string[], chosen: number | undefined, width: number): Line {
  let first = chosen ?? 0;
  while (first > 0 && widthOf(words.slice(first - 1, (chosen ?? 0) + 2).join('  ')) < width - 2) first--;
  return words
    .slice(first)
    .flatMap(
      (text, index): Line => [spaces(index > 0 ? 2 : 1), {text, tone: 'accent', inverse: first + index === chosen}],
    );
}
