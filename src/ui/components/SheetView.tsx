import {Transform} from 'ink';
import InkTable from 'ink-table';
import {createContext, memo, type PropsWithChildren, type ReactElement, useContext} from 'react';
import type {Line} from '../../model/result.ts';
import {paint} from '../../render/paint.ts';
import type {Sheet} from '../../render/table.ts';
import {LookContext} from './Lines.tsx';

/** ink-table is CommonJS, and comes wrapped or bare depending on who loads it. */
const Table = (InkTable as unknown as {default?: typeof InkTable}).default ?? InkTable;

/** By line and column; the titles are line 0. */
type Grid = readonly (readonly string[])[];

const GridContext = createContext<Grid>([]);

type Props = {readonly sheet: Sheet; readonly selected: number | undefined; readonly marked: number | undefined};

/** The visible rows of a table. `selected` is the row that Enter acts on, `marked` the one that the cursor is on. */
export function SheetView({sheet, selected, marked}: Props): ReactElement {
  const look = useContext(LookContext);
  const padded = (cell: Line, sign = ' '): Line => [{text: sign, tone: 'accent'}, ...cell, {text: ' '}];
  const rows = sheet.lines.map(({row, cells}, index) =>
    cells.map((cell, column) => {
      const starts = column === 0 && sheet.lines[index - 1]?.row !== row;
      const line = padded(cell, starts && (row === selected || row === marked) ? '▸' : ' ');
      return paint(row === selected ? line.map(({text}) => ({text, inverse: true})) : line, look);
    }),
  );
  return <Fitted grid={[sheet.titles.map(title => paint(padded(title), look)), ...rows]} widths={sheet.widths} />;
}

type FittedProps = {readonly grid: Grid; readonly widths: readonly number[]};

/**
 * ink-table sizes its columns by the length of its values, which wide characters and colours would throw off, and it
 * tells a cell nothing of its row. So each value is its line's number, padded to the column's width, and the cell looks
 * up its text by that.
 */
const Fitted = memo(
  ({grid, widths}: FittedProps): ReactElement => {
    const keys = widths.map((_, column) => markOf(column));
    const data = grid
      .slice(1)
      .map((_, line) => Object.fromEntries(keys.map((key, column) => [key, markOf(line).padEnd(widths[column])])));
    return (
      <GridContext value={grid}>
        <Table data={data} columns={keys} header={Title} cell={Cell} skeleton={NoRule} />
      </GridContext>
    );
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);

/** A number as one narrow character, since a column may be only one wide. */
const FIRST_MARK = 0x100;
const markOf = (index: number): string => String.fromCharCode(FIRST_MARK + index);
const indexIn = (padded: unknown): number => String(padded).charCodeAt(1) - FIRST_MARK;

function Title({children}: PropsWithChildren): ReactElement {
  return useText(0, indexIn(children), children);
}

function Cell({children, column}: PropsWithChildren<{column: number}>): ReactElement {
  return useText(indexIn(children) + 1, column, children);
}

function useText(line: number, column: number, placeholder: unknown): ReactElement {
  const text = useContext(GridContext)[line]?.[column] ?? '';
  return <Transform transform={() => text}>{' '.repeat(String(placeholder).length)}</Transform>;
}

function NoRule(): null {
  return null;
}
