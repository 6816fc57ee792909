import type {ReactElement} from 'react';
import {statusOf} from '../../analysis/status.ts';
import type {Context} from '../../commands/command.ts';
import {counted, grouped} from '../../model/figures.ts';
import {dim, type Line, type Span} from '../../model/result.ts';
import type {Notebook} from '../../notebook/notebook.ts';
import {shorten, spaces, spread, widthOf} from '../../render/text.ts';
import type {Explorer} from '../state/explorer.ts';
import {Lines} from './Lines.tsx';

const GAP = 2;
const PROGRAM = 'trainview';
/** The fewest columns in which a run's name, or the path, still tells something; and a name's usual length. */
const LEAST = {name: 12, path: 8};
const USUAL_NAME = 20;
/** From this width on, the focused run is named even if the filters then have to be cut. */
const ALWAYS_NAMED_FROM = 60;

/** What is open, what is filtered, and where the focus and the cursor are. The path is the first to give way. */
export function Header({explorer}: {readonly explorer: Explorer}): ReactElement {
  const width = explorer.state.size.columns;
  const {context} = explorer.notebook;
  const {cursor} = context;
  const facts = apart([...stateOf(explorer.notebook), ...filtersOf(context)]);
  const step = apart([cursor !== undefined && {text: `step ${grouped(cursor)}`, bold: true}]);
  const room = width - 1 - widthOf([...facts, ...step]);
  const name = nameIn(context, width < ALWAYS_NAMED_FROM ? room : Math.max(room, LEAST.name + GAP));
  const pathRoom = room - widthOf(name) - PROGRAM.length - 3;
  const left: Line =
    pathRoom > LEAST.path
      ? [{text: PROGRAM, bold: true}, dim(` ${shorten(explorer.title, pathRoom)}`), ...facts]
      : facts.slice(1);
  return <Lines lines={[spread([spaces(1), ...left], [...name, ...step], width - 1)]} width={width} />;
}

type Part = Span | false | undefined;

function apart(parts: readonly Part[]): Span[] {
  return parts.flatMap(part => (part ? [spaces(GAP), part] : []));
}

function stateOf({snapshot: {loading, stuck}, context: {runs, problems, now}}: Notebook): Part[] {
  const live = runs.filter(run => statusOf(run, now) === 'running').length;
  return [
    {text: `${counted(runs.length, 'run')}${live > 0 ? `, ${grouped(live)} live` : ''}`},
    loading && dim(`loading ${grouped(loading.filesDone)}/${grouped(loading.filesFound)}`),
    stuck !== undefined && {text: `waiting for ${shorten(stuck, 24)}`, tone: 'warning'},
    problems.length > 0 && {text: `${counted(problems.length, 'problem')} reading (!)`, tone: 'warning'},
  ];
}

function filtersOf({view, marked}: Context): Part[] {
  return [
    ...[view.steps, view.where].map((filter): Part => filter && {text: filter.text.trim(), tone: 'accent', bold: true}),
    view.zoom && {text: 'zoomed (0)', tone: 'accent'},
    marked.length > 0 && {text: `${grouped(marked.length)} marked`, tone: 'accent'},
  ];
}

/** A long name leaves half of the room for the path. */
function nameIn({focused, colourOf}: Context, room: number): Line {
  if (!focused || room < LEAST.name) return [];
  const width = Math.min(room - GAP, Math.max(room >> 1, USUAL_NAME));
  return apart([{text: shorten(focused.name, width), tone: colourOf(focused), bold: true}]);
}
