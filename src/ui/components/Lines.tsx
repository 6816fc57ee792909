import {Box, Transform} from 'ink';
import {createContext, memo, type ReactElement, useContext} from 'react';
import type {Line} from '../../model/result.ts';
import {type Look, PLAIN, paint} from '../../render/paint.ts';
import {clip} from '../../render/text.ts';

export const LookContext = createContext<Look>(PLAIN);

type Props = {readonly lines: readonly Line[]; readonly width: number; readonly height?: number};

/** Finished lines in a box of fixed size. */
export function Lines({lines, width, height = lines.length}: Props): ReactElement {
  const look = useContext(LookContext);
  const text = lines
    .slice(0, height)
    .map(line => paint(clip(line, width), look))
    .join('\n');
  return <Painted text={text} width={width} height={height} />;
}

/** Ink measures, and remembers for ever, each string that it lays out. So it lays out blanks, which are then replaced. */
const Painted = memo(({text, width, height}: {text: string; width: number; height: number}): ReactElement => {
  const rows = text.split('\n');
  return (
    <Box width={width} height={height} flexShrink={0}>
      {height > 0 && <Transform transform={(_, row) => rows[row] ?? ''}>{`${' \n'.repeat(height - 1)} `}</Transform>}
    </Box>
  );
});
