const PIECE_LENGTH = 65_536;

/** The text of the items in pieces of bounded size, so that it can be streamed. */
export function* inPieces<Item>(items: Iterable<Item>, text: (item: Item) => string): Generator<string> {
  let piece = '';
  for (const item of items) {
    piece += text(item);
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
