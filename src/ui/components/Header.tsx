import type {ReactElement} from 'react';
import {statusOf} from '../../analysis/status.ts';
import {counted, grouped} from '../../model/figures.ts';
import {dim, type Line, type Span} from '../../model/result.ts';
import {shorten, spaces, spread, widthOf} from '../../render/text.ts';
import type {Explorer} from '../state/explorer.ts';
import {Lines} from './Lines.tsx';

/** What is open, what is filtered, and where the focus and the cursor are. The path is the first to give way. */
export function Header({explorer}: {readonly explorer: Explorer}): ReactElement {
  const width = explorer.state.size.columns;
  const {snapshot, context} = explorer.notebook;
  const {runs, marked, focused, view, problems, now} = context;
  const {loading, stuck} = snapshot;
  const live = runs.filter(run => statusOf(run, now) === 'running').length;
  const state = apart([
    {text: `${counted(runs.length, 'run')}${live > 0 ? `, ${grouped(live)} live` : ''}`},
    loading && dim(`loading ${grouped(loading.filesDone)}/${grouped(loading.filesFound)}`),
    stuck !== undefined && {text: `waiting for ${shorten(stuck, 24)}`, tone: 'warning'},
    problems.length > 0 && {text: `${counted(problems.length, 'problem')} reading (!)`, tone: 'warning'},
  ]);
  const filters = apart([
    view.steps && {text: view.steps.text.trim(), tone: 'accent', bold: true},
    view.where && {text: view.where.text.trim(), tone: 'accent', bold: true},
    view.zoom && {text: 'zoomed (0)', tone: 'accent'},
    marked.length > 0 && {text: `${grouped(marked.length)} marked`, tone: 'accent'},
  ]);
  const step = apart([view.cursor !== undefined && {text: `step ${grouped(view.cursor)}`, bold: true}]);
  let room = width - 1 - widthOf([...state, ...filters, ...step]);
  const nameRoom = Math.max(Math.min(room - 2, Math.max(room >> 1, 20)), width >= 60 ? 12 : 0);
  const name = apart([
    focused && nameRoom > 8 && {text: shorten(focused.name, nameRoom), tone: context.colourOf(focused), bold: true},
  ]);
  room -= widthOf(name);
  const title: Line =
    room > 20 ? [{text: ' trainview', bold: true}, dim(` ${shorten(explorer.title, room - 12)}`)] : [];
  const left = [...title, ...state, ...filters].slice(title.length > 0 ? 0 : 1);
  return (
    <Lines
      lines={[spread(title.length > 0 ? left : [spaces(1), ...left], [...name, ...step], width - 1)]}
      width={width}
    />
  );
}

function apart(parts: readonly (Span | false | undefined)[]): Span[] {
  return parts.flatMap(part => (part ? [spaces(2), part] : []));
}
