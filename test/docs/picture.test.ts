import {expect, onTestFinished, test} from 'vitest';
import {startTrainview} from '../terminal/pty.ts';
import {besideDemo} from './demo.ts';
import {svgOf, THEMES} from './svg.ts';

test("the README's picture is the real screen", async () => {
  const pty = startTrainview(['runs'], {columns: 120, rows: 36, cwd: besideDemo(), env: {TZ: 'UTC'}});
  onTestFinished(() => pty.close());
  await pty.until(
    ({text}) => text.includes('16 runs') && !/loading|looking/.test(text) && text.match(/!\d/g)?.length === 4,
  );
  pty.press(':goto 940\r');
  await pty.until('step 940');
  await expect(svgOf(pty.cells, THEMES.dark)).toMatchFileSnapshot('../../docs/screen.svg');
});
