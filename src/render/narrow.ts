/** ASCII, Latin letters, and the punctuation, arrows, lines, blocks, shapes and braille that we draw with. */
const NARROW =
  /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u2013\u2014\u2022\u2026\u2190-\u2193\u21bb\u2500-\u25fc\u2713\u2715\u2800-\u28ff\ufffd]*$/;

/** Whether each UTF-16 unit of the text takes exactly one column, so that its width is its length. */
export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}
