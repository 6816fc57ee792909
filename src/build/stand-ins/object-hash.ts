/** ink-table hashes each row only for a React key, to which it adds the row's index. That alone tells our rows apart. */
export function sha1(): string {
  return '';
}
