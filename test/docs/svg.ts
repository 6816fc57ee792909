const CELL = {width: 8.4, height: 17};
const MARGIN = 12;

export const THEMES = {dark: {back: '#16181d', text: '#d8dae0'}, light: {back: '#ffffff', text: '#1c1e22'}};

/** A colour of the 256, from its cube or its greys. */
function rgbOf(colour) {
  const level = step => (step === 0 ? 0 : 55 + 40 * step);
  const parts =
    colour >= 232
      ? [0, 0, 0].fill(8 + 10 * (colour - 232))
      : [36, 6, 1].map(size => level(Math.floor((colour - 16) / size) % 6));
  return `#${parts.map(part => part.toString(16).padStart(2, '0')).join('')}`;
}

const round = number => Number(number.toFixed(1));

/** Words, and the gaps between them, in one style each. */
function runsOf(cells) {
  const runs = [];
  cells.forEach((cell, column) => {
    const last = runs.at(-1);
    if (
      last &&
      (last.glyphs[0] === ' ') === (cell.glyph === ' ') &&
      ['colour', 'bold', 'inverse'].every(key => last[key] === cell[key])
    )
      last.glyphs.push(cell.glyph);
    else runs.push({...cell, column, glyphs: [cell.glyph]});
  });
  return runs;
}

/** A screen of cells as a picture. Each word has its own position and length, so the columns hold in any font. */
export function svgOf(screen, {back, text}) {
  const x = column => round(MARGIN + column * CELL.width);
  const shapes = screen.flatMap((cells, row) =>
    runsOf(cells).flatMap(({column, glyphs, colour, bold, inverse}) => {
      const [top, ink] = [MARGIN + row * CELL.height, colour === undefined ? text : rgbOf(colour)];
      const content = glyphs.join('').trim().replaceAll('&', '&amp;').replaceAll('<', '&lt;');
      const length = round(glyphs.length * CELL.width);
      const style = `fill="${inverse ? back : ink}"${bold ? ' font-weight="bold"' : ''}`;
      return [
        inverse && `<rect x="${x(column)}" y="${top}" width="${length}" height="${CELL.height}" fill="${ink}"/>`,
        content && `<text x="${x(column)}" textLength="${length}" y="${top + 13}" ${style}>${content}</text>`,
      ].filter(Boolean);
    }),
  );
  const [width, height] = [x(screen[0].length) + MARGIN, screen.length * CELL.height + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="14">`,
    `<rect width="${width}" height="${height}" rx="6" fill="${back}"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
