import {Box} from 'ink';
import type {ReactElement} from 'react';
import {complete} from '../../commands/complete.ts';
import {COMMANDS, usageOf} from '../../commands/index.ts';
import {dim, type Line} from '../../model/result.ts';
import {clip, fit, spaces, spread, widthOf, wrap} from '../../render/text.ts';
import {hintsFor} from '../hints.ts';
import type {Editor} from '../state/editor.ts';
import type {Bar, Explorer} from '../state/explorer.ts';
import {Lines} from './Lines.tsx';

/** The last line: keys, a message, or a text field. When it needs more lines it covers the cells, which stay put. */
export function Footer({explorer, below}: {readonly explorer: Explorer; readonly below: number}): ReactElement {
  const {columns, rows} = explorer.state.size;
  const lines = linesOf(explorer, columns - 1, below).slice(-Math.max(1, rows - 1));
  return (
    <Box position="absolute" marginTop={Math.max(0, rows - lines.length)}>
      <Lines lines={lines.map(line => fit(line, columns))} width={columns} />
    </Box>
  );
}

function linesOf(explorer: Explorer, width: number, below: number): Line[] {
  const {bar, finder, message} = explorer.state;
  const withHints = (field: Line): Line =>
    widthOf(field) < width / 2 ? spread(field, hintsFor(explorer, width >> 1), width) : field;
  if (bar) {
    const {line, offset} = field(':', bar.editor, width);
    return [rule(width + 1), ...assistance(explorer, bar, width, offset), withHints(line)];
  }
  if (finder) return [withHints(field('/', finder.editor, width).line)];
  if (message) {
    const lines = wrap(message, width).map(line => [spaces(1), ...line]);
    return lines.length > 1 ? [rule(width + 1), ...lines] : lines;
  }
  const more = below > 0 && explorer.mode === 'cells' ? [dim(`↓ ${below} more`)] : [];
  return [spread([spaces(1), ...hintsFor(explorer, width - 1 - widthOf(more))], more, width)];
}

function rule(width: number): Line {
  return [dim('─'.repeat(width))];
}

/** The text with its caret, slid sideways when it is too long. `offset` is how many characters are out of sight. */
function field(prompt: string, {text, caret}: Editor, width: number): {line: Line; offset: number} {
  let offset = Math.max(0, caret - width);
  while (offset < caret && widthOf(text.slice(offset, caret)) > width - 4) offset++;
  const under = String.fromCodePoint(text.codePointAt(caret) ?? 32);
  const line = [
    {text: ` ${prompt}`, tone: 'accent' as const, bold: true},
    {text: text.slice(offset, caret)},
    {text: under, inverse: true},
    {text: text.slice(caret + under.length)},
  ];
  return {line: clip(line, width), offset};
}

/** Above the command bar: a mistake with a pointer to its word, or else the command's usage and what could come next. */
function assistance({notebook}: Explorer, {editor, mistake, cycle}: Bar, width: number, offset: number): Line[] {
  const {text, caret} = editor;
  if (mistake) {
    const {start = 0, end = 0} = mistake.at ?? {};
    const pointer = [
      spaces(2 + widthOf(text.slice(offset, start))),
      {text: '▾'.repeat(Math.max(1, widthOf(text.slice(start, end)))), tone: 'bad' as const},
    ];
    return [
      ...wrap([{text: mistake.message, tone: 'bad'}], width - 1).map(line => [spaces(1), ...line]),
      ...(mistake.at && start >= offset ? [pointer] : []),
    ];
  }
  const {words} = cycle ?? complete(text.slice(0, caret), notebook.context);
  const chosen = cycle?.index ?? -1;
  let first = Math.max(0, chosen);
  while (first > 0 && words.slice(first - 1, chosen + 2).join('  ').length < width - 2) first--;
  const offers = words
    .slice(first, first + width)
    .flatMap(
      (word, index): Line => [
        spaces(index > 0 ? 2 : 1),
        {text: word, tone: 'accent', inverse: first + index === chosen},
      ],
    );
  const command =
    COMMANDS.get(text.trim().split(/\s/)[0].toLowerCase() || '\0') ??
    (text.trim().includes(' ') ? undefined : COMMANDS.get(words[Math.max(0, chosen)]));
  return [
    [
      dim(
        command && text.trim()
          ? ` ${usageOf(command)}  ${command.summary}`
          : ' a cell, such as plot loss, or a change of view, such as steps 1k..5k',
      ),
    ],
    offers,
  ];
}
