import type {Checkpoint} from './run.ts';

export type EventKind = 'non-finite' | 'spike' | 'divergence' | 'overfit' | 'resume' | 'stall' | 'crash';

/** Something that happened to a run. */
export type RunEvent = {
  readonly kind: EventKind;
  /** Where it began. */
  readonly step: number;
  /** The logged name of the metric that shows it. */
  readonly metric?: string | undefined;
  /** What happened, in a plain sentence that also names `checkpoint`. */
  readonly detail: string;
  /** `note` needs no action (harmless overflows, a resume); `fatal` ended or ruined the run. */
  readonly severity: 'note' | 'warning' | 'fatal';
  /** The last usable checkpoint before it. */
  readonly checkpoint?: Checkpoint | undefined;
};

/** Whether an event counts in the run list: harmless overflows and resumes do not. */
export function callsForALook({kind, severity}: RunEvent): boolean {
  return severity !== 'note' || kind === 'spike';
}

/** The step at which a run diverged; Infinity if it did not. */
export function divergedAt(events: readonly RunEvent[]): number {
  return events.find(event => event.kind === 'divergence')?.step ?? Infinity;
}
