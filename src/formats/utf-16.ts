import {Refusal} from '../model/limits.ts';
import type {Format} from './format.ts';
import {isNamedLikeLog} from './job-log/claims.ts';

/** What PowerShell's `>` and Excel's "Unicode text" write. It is claimed only to say why it is not read. */
export const utf16: Format = {
  name: 'utf-16',
  claims(head, path) {
    const mark = head.toString('hex', 0, 2);
    if (mark !== 'fffe' && mark !== 'feff') return false;
    return isNamedLikeLog(path) || /loss|epoch|\bstep\b/i.test(head.toString('latin1').replaceAll('\0', ''));
  },
  open() {
    const refuse = (): never => {
      throw new Refusal('is UTF-16 text, which is not read; save it as UTF-8');
    };
    return {read: refuse, end: refuse};
  },
};
