import {refusingReader} from './complaints.ts';
import type {Format} from './format.ts';
import {isNamedLikeLog} from './job-log/claims.ts';

/** What PowerShell's `>` and Excel's "Unicode text" write. */
export const utf16: Format = {
  name: 'utf-16',
  claims(head, path) {
    const mark = head.toString('hex', 0, 2);
    if (mark !== 'fffe' && mark !== 'feff') return false;
    return isNamedLikeLog(path) || /loss|epoch|\bstep\b/i.test(head.toString('latin1').replaceAll('\0', ''));
  },
  open: () => refusingReader('is UTF-16 text, which is not read; save it as UTF-8'),
};
