import type {ReactElement} from 'react';
import {type Field, stepField, tableOf} from '../../commands/columns.ts';
import type {Hit} from '../../commands/finder.ts';
import {stateSpan, timeText} from '../../commands/wording.ts';
import {dim} from '../../model/result.ts';
import {sheetOf} from '../../render/table.ts';
import type {Explorer} from '../state/explorer.ts';
import {hitsOf} from '../state/finder-actions.ts';
import {Lines} from './Lines.tsx';
import {SheetView} from './SheetView.tsx';

type Props = {readonly explorer: Explorer; readonly index: number; readonly height: number};

export function FinderView({explorer, index, height}: Props): ReactElement {
  const width = explorer.state.size.columns;
  const {colourOf} = explorer.notebook.context;
  const hits = hitsOf(explorer);
  if (hits.length === 0) {
    return (
      <Lines
        lines={[[], [dim(' Nothing matches. Type a step (42k), a part of a name, or both (rank12 42k).')]]}
        width={width}
      />
    );
  }
  const fields: Field<Hit>[] = [
    {key: 'name', kind: 'name', value: hit => hit.name},
    {key: 'kind', spare: 2, shown: hit => dim(hit.kind)},
    {
      key: 'run',
      kind: 'name',
      spare: 1,
      shown: ({run, kind}) => (run && kind !== 'run' ? {text: run.name, tone: colourOf(run)} : ''),
    },
    stepField('step', hit => hit.place?.checkpoint?.step, {spare: 3}),
    {key: 'state', spare: 1, shown: ({place}) => (place?.checkpoint ? stateSpan(place.checkpoint.state) : '')},
    {key: 'saved', spare: 4, shown: ({place}) => dim(timeText(place?.checkpoint?.savedAt))},
  ];
  const row = Math.min(index, hits.length - 1);
  return (
    <SheetView
      sheet={sheetOf(tableOf(hits, fields, {empty: ''}), width, height, row)}
      selected={row}
      marked={undefined}
    />
  );
}
