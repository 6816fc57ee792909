import {dirname} from 'node:path';
import {group, max} from 'd3-array';
import {counted} from '../../model/figures.ts';
import {ENDING} from './names.ts';
import {bytesOf, headOf, type Part} from './parts.ts';

/** Of a checkpoint with more files, only the newest are opened: those are the ones that a kill cuts off. */
const FILES_OPENED = 32;
/** The most that is read of a header or an index. */
export const HEADER_BYTES = 4e6;
const CHECKED = new RegExp(`${ENDING.source}|\\.index$|\\.data-\\d+-of-\\d+$|trainer_state\\.json$`, 'i');
const LFS_POINTER = 'version https://git-lfs';

/** Why the files are not a whole checkpoint, whichever trainer wrote them; undefined if nothing shows. */
export function flawIn(parts: readonly Part[]): string | undefined {
  const checked = parts.filter(({name}) => CHECKED.test(name));
  // TensorFlow leaves a shard empty for a device that holds no variable.
  const empty = checked.find(({name, bytes}) => bytes === 0 && !/-of-(?!0*1$)\d+$/.test(name));
  if (empty) return `${empty.name} is empty`;
  const newest = checked.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, FILES_OPENED);
  for (const part of newest) {
    const flaw = flawOfFile(part);
    if (flaw) return `${part.name} ${flaw}`;
  }
  return lostShards(parts) ?? lostRanks(parts) ?? lostMetadata(parts) ?? lostFromIndex(parts);
}

function flawOfFile(part: Part): string | undefined {
  const head = bytesOf(part, 0, 48);
  if (head.toString('latin1').startsWith(LFS_POINTER)) return 'is a Git LFS pointer';
  return isCutOff(part, head) ? 'is cut off' : undefined;
}

function isCutOff(part: Part, head: Buffer): boolean {
  const start = head.toString('latin1');
  if (part.name.endsWith('.safetensors')) return part.bytes < safetensorsLength(part, head);
  if (part.name.endsWith('.json')) return isJsonCutOff(part, start);
  if (part.name.endsWith('.index')) return bytesOf(part, -8, 8).toString('hex') !== '57fb808b247547db';
  // torch.save, .keras and .npz write a zip file, whose end record comes last.
  if (start.startsWith('PK\x03\x04')) return !bytesOf(part, -1024, 1024).includes('PK\x05\x06', 0, 'latin1');
  return start.startsWith('\x89HDF') && part.bytes < hdf5Length(head);
}

/** Eight bytes give the length of a JSON header, which gives where each tensor ends. */
function safetensorsLength(part: Part, head: Buffer): number {
  if (head.length < 8) return Infinity;
  const length = Number(head.readBigUInt64LE());
  if (8 + length > part.bytes) return Infinity;
  const header = bytesOf(part, 8, Math.min(length, HEADER_BYTES)).toString('latin1');
  const ends = header.matchAll(/"data_offsets": ?\[\d+, ?(\d+)\]/g);
  return 8 + length + (max(ends, match => Number(match[1])) ?? 0);
}

/** The superblock states where the file ends. */
function hdf5Length(head: Buffer): number {
  if (head.length < 48) return Infinity;
  const isCommon = head[8] === 0 ? head[13] === 8 : head[8] >= 2 && head[9] === 8;
  return isCommon ? Number(head.readBigUInt64LE(head[8] === 0 ? 40 : 28)) : 0;
}

/** In indented JSON, only the last brace starts a line. */
function isJsonCutOff(part: Part, start: string): boolean {
  const end = bytesOf(part, -64, 64).toString('latin1').trimEnd();
  return !end.endsWith(/^\{\r?\n/.test(start) ? '\n}' : '}');
}

function lostShards(parts: readonly Part[]): string | undefined {
  const shard = /(?<!\d)\d+-of-(\d+)/;
  const shards = parts.filter(({name}) => shard.test(name) && CHECKED.test(name));
  for (const set of group(shards, ({name}) => name.replace(shard, '$1')).values()) {
    const wanted = Number(shard.exec(set[0].name)?.[1]);
    if (set.length < wanted) return `has ${set.length} of ${counted(wanted, 'shard')}`;
  }
  return undefined;
}

/** A gap among the ranks of DeepSpeed's ZeRO. */
function lostRanks(parts: readonly Part[]): string | undefined {
  const rank = /zero_pp_rank_(\d+)/;
  const rankOf = ({name}: Part): number => Number(rank.exec(name)?.[1]);
  const ranked = parts.filter(({name}) => rank.test(name));
  const wanted = (max(ranked, rankOf) ?? -1) + 1;
  for (const set of group(ranked, ({name}) => name.replace(rank, '')).values()) {
    if (set.length < wanted && !set[0].name.includes('expp_rank')) return `has ${set.length} of ${wanted} ranks`;
  }
  return undefined;
}

/** PyTorch DCP writes `.metadata` last. */
function lostMetadata(parts: readonly Part[]): string | undefined {
  const folders = (pattern: RegExp): string[] =>
    parts.filter(({name}) => pattern.test(name)).map(({name}) => dirname(name));
  const finished = new Set(folders(/(?:^|\/)\.metadata$/));
  return folders(/\.distcp$/).every(folder => finished.has(folder)) ? undefined : 'no .metadata, which is written last';
}

function lostFromIndex(parts: readonly Part[]): string | undefined {
  const index = parts.find(({name}) => /^[^/]*\.(?:safetensors|bin)\.index\.json$/.test(name));
  if (!index) return undefined;
  const names = new Set(parts.map(({name}) => name));
  const listed = headOf(index, HEADER_BYTES).matchAll(/: ?"([^"]+\.(?:safetensors|bin))"/g);
  for (const [, name] of listed) if (!names.has(name)) return `${name} is not there`;
  return undefined;
}
