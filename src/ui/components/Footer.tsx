import {Box} from 'ink';
import type {ReactElement} from 'react';
import {dim, type Line} from '../../model/result.ts';
import {fit, spaces, spread, widthOf, wrap} from '../../render/text.ts';
import {assistanceLines, fieldLine} from '../command-bar.ts';
import {hintsFor} from '../hints.ts';
import type {Explorer} from '../state/explorer.ts';
import {Lines} from './Lines.tsx';

/** The last line: keys, a message, or a text field. When it needs more lines it covers the cells, which stay put. */
export function Footer({explorer, below}: {readonly explorer: Explorer; readonly below: number}): ReactElement {
  const {columns, rows} = explorer.state.size;
  const own = linesOf(explorer, columns - 1, below);
  const lines = (own.length > 1 ? [[dim('─'.repeat(columns))], ...own] : own).slice(-Math.max(1, rows - 1));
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
  if (bar)
    return [...assistanceLines(bar, explorer.notebook.context, width), withHints(fieldLine(':', bar.editor, width))];
  if (finder) return [withHints(fieldLine('/', finder.editor, width))];
  if (message) return wrap(message, width).map(line => [spaces(1), ...line]);
  const more = below > 0 && explorer.mode === 'cells' ? [dim(`↓ ${below} more`)] : [];
  return [spread([spaces(1), ...hintsFor(explorer, width - 1 - widthOf(more))], more, width)];
}
