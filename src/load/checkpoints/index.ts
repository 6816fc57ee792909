/**
 * Checkpoints on disk, in the order in which the loader uses them:
 *
 * 1. `spotCheckpoints` on the listing of every folder, the opened one included. A checkpoint that is a folder is told
 *    from its own listing, so that its `path` is the folder just listed.
 * 2. Where `holdsOnlyParts` says so, such a folder's subfolders are not listed: they are many, and would pass for
 *    checkpoints themselves. Its `trainer_state.json` may still be read, as that holds the history.
 * 3. `inspectCheckpoint` on each, off the main thread and after the first chart. Again while it is `partial`, and when
 *    its time of change moves, since `last.ckpt` is overwritten in place. It takes its own result as well.
 * 4. `lookUpMentions`, off the main thread, on the mentions of a run: they may lie outside the opened folders, or have
 *    a name that tells nothing. Without it, those show as `missing`.
 * 5. `settleCheckpoints` on all that belongs to a run, whenever some of it or the run's metrics change.
 */
export type {Entry, Found} from './found.ts';
export {inspectCheckpoint} from './inspect.ts';
export {lookUpMentions} from './look-up.ts';
export {settleCheckpoints} from './settle.ts';
export {holdsOnlyParts, spotCheckpoints} from './spot.ts';
