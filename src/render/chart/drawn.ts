import type {Curve, Tone} from '../../model/result.ts';
import type {Reduction} from './reduce.ts';

/** How a curve is told from the others: by its colour and, without colour, by its sign. */
export type Key = {readonly sign: string; readonly tone: Tone | undefined};

/** A curve with its reduction, and that of its raw points if it is smoothed. */
export type Drawn = {readonly curve: Curve; readonly cut: Reduction; readonly extremes: Reduction};

export const TAGS = '123456789abcdefghijklmnopqrstuvwxyz';
/** The signs of curves that have so few points that these are drawn one by one. */
export const POINTS = '●•';
