import {Box, useStdin} from 'ink';
import {type ReactElement, useLayoutEffect, useSyncExternalStore} from 'react';
import {dim, type Line} from '../../model/result.ts';
import type {Look} from '../../render/paint.ts';
import {helpLines} from '../help.ts';
import {KEYMAP, press} from '../keymap.ts';
import {listenForKeys} from '../keys.ts';
import {type Layout, layoutOf} from '../layout.ts';
import type {Explorer} from '../state/explorer.ts';
import {CellView} from './CellView.tsx';
import {FinderView} from './FinderView.tsx';
import {Footer} from './Footer.tsx';
import {Header} from './Header.tsx';
import {Lines, LookContext} from './Lines.tsx';
import {RunList} from './RunList.tsx';

type Props = {readonly explorer: Explorer; readonly look: Look};
type BodyProps = {readonly explorer: Explorer; readonly layout: Layout};

/** Draws the explorer's state, and hands it the keys. */
export function App({explorer, look}: Props): ReactElement {
  useSyncExternalStore(explorer.subscribe, explorer.version);
  const {stdin} = useStdin();
  useLayoutEffect(() => listenForKeys(stdin, key => press(explorer, key)), [stdin, explorer]);
  const {size} = explorer.state;
  const layout = layoutOf(explorer);
  return (
    <LookContext value={look}>
      <Box flexDirection="column" width={size.columns} height={size.rows}>
        <Header explorer={explorer} />
        <Box height={layout.height} flexShrink={0}>
          <Body explorer={explorer} layout={layout} />
        </Box>
        <Footer explorer={explorer} below={layout.below} />
      </Box>
    </LookContext>
  );
}

function Body({explorer, layout}: BodyProps): ReactElement {
  const {size, finder, help} = explorer.state;
  const {height} = layout;
  if (finder) return <FinderView explorer={explorer} index={finder.index} height={height} />;
  if (help === undefined) return <Panes explorer={explorer} layout={layout} />;
  return <Lines lines={helpLines(KEYMAP, size.columns).slice(help)} width={size.columns} height={height} />;
}

function Panes({explorer, layout}: BodyProps): ReactElement {
  const {height, listWidth, cellsWidth, boxes, gap, above, below} = layout;
  const {notebook, state, selected} = explorer;
  const {context} = notebook;
  const emphasis = state.enlarged ? undefined : state.pane === 'cells' ? 'active' : 'selected';
  // The rule between the panes doubles as the notebook's sign of more cells above and below.
  const rule = new Array<Line>(height).fill([dim('│')]);
  if (below > 0) rule[height - 1] = [dim('↓')];
  if (above > 0) rule[0] = [dim('↑')];
  const vacant = context.runs.length === 0 ? 'looking for runs…' : 'no cells; press : and type one, such as plot loss';
  return (
    <>
      {listWidth > 0 && <RunList context={context} layout={layout} active={state.pane === 'runs'} />}
      {listWidth > 0 && cellsWidth > 0 && <Lines lines={rule} width={1} />}
      <Box flexDirection="column" width={cellsWidth} flexShrink={0}>
        {boxes.map((box, index) => (
          <CellView
            key={box.cell.id}
            box={box}
            width={cellsWidth}
            view={context.view}
            gap={index < boxes.length - 1 ? gap : 0}
            emphasis={box.cell === selected?.cell ? emphasis : undefined}
          />
        ))}
        {boxes.length === 0 && <Lines lines={[[dim(` ${vacant}`)]]} width={cellsWidth} />}
      </Box>
    </>
  );
}
