/** Eight tables of 256 in a row: table `n` gives the CRC-32C of a byte followed by `n` zeros. */
const TABLES = new Int32Array(8 * 256);
for (let byte = 0; byte < 256; byte++) {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0x82f63b78 ^ (crc >>> 1) : crc >>> 1;
  TABLES[byte] = crc;
}
for (let at = 256; at < TABLES.length; at++) TABLES[at] = TABLES[TABLES[at - 256] & 255] ^ (TABLES[at - 256] >>> 8);

/** Whether the four bytes at `to` are the masked CRC-32C of those in `[from, to)`. */
export function checksumHolds(view: DataView, from: number, to: number): boolean {
  const tables = TABLES;
  let crc = -1;
  let at = from;
  for (; at + 8 <= to; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc =
      tables[768 + (high & 255)] ^
      tables[512 + ((high >>> 8) & 255)] ^
      tables[256 + ((high >>> 16) & 255)] ^
      tables[high >>> 24] ^
      tables[1792 + (low & 255)] ^
      tables[1536 + ((low >>> 8) & 255)] ^
      tables[1280 + ((low >>> 16) & 255)] ^
      tables[1024 + (low >>> 24)];
  }
  if (at + 4 <= to) {
    const word = crc ^ view.getInt32(at, true);
    crc =
      tables[768 + (word & 255)] ^
      tables[512 + ((word >>> 8) & 255)] ^
      tables[256 + ((word >>> 16) & 255)] ^
      tables[word >>> 24];
    at += 4;
  }
  for (; at < to; at++) crc = tables[(crc ^ view.getUint8(at)) & 255] ^ (crc >>> 8);
  return ((((~crc >>> 15) | (~crc << 17)) + (0xa282ead8 | 0)) | 0) === view.getInt32(to, true);
}
