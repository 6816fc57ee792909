import type {Catalog} from '../load/catalog.ts';
import type {OutputLine, OutputPlace, SourceFile} from '../model/run.ts';

/** Of each file. */
const EXCERPTS_KEPT = 16;

type Excerpt = {readonly key: string; readonly lines: readonly OutputLine[]};

/** Reads excerpts of job output for `log`. One read of a file is under way at a time, however fast the cursor moves. */
export class OutputFetcher {
  readonly #catalog: Catalog;
  readonly #reach: number;
  readonly #onDone: () => void;
  readonly #excerpts = new Map<string, Excerpt[]>();
  readonly #reading = new Set<string>();

  constructor(catalog: Catalog, reach: number, onDone: () => void) {
    this.#catalog = catalog;
    this.#reach = reach;
    this.#onDone = onDone;
  }

  get busy(): boolean {
    return this.#reading.size > 0;
  }

  /** Until the lines are there, the file's last excerpt stands in for them. */
  readonly outputAt = ({path, bytes}: SourceFile, place: OutputPlace): readonly OutputLine[] | undefined => {
    const key = JSON.stringify([bytes, place]);
    const held = this.#excerpts.get(path) ?? [];
    const exact = held.find(excerpt => excerpt.key === key);
    if (!exact && !this.#reading.has(path)) {
      this.#reading.add(path);
      void this.#catalog.output(path, place, this.#reach).then(lines => {
        this.#excerpts.set(path, [{key, lines}, ...held].slice(0, EXCERPTS_KEPT));
        this.#reading.delete(path);
        this.#onDone();
      });
    }
    return (exact ?? held[0])?.lines;
  };
}
