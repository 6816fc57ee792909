/** The first `most` lines of a text, without their line ends. A last line needs none. */
export function splitLines(text: string, most?: number): string[] {
  const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n', most);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
