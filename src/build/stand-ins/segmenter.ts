/** `Intl.Segmenter`, made when first used: libraries make one as they load, and that takes longer than all else they do. */
export class LazySegmenter {
  readonly #options: ConstructorParameters<typeof Intl.Segmenter>;
  #real: Intl.Segmenter | undefined;

  constructor(...options: ConstructorParameters<typeof Intl.Segmenter>) {
    this.#options = options;
  }

  segment(text: string): Intl.Segments {
    this.#real ??= new globalThis.Intl.Segmenter(...this.#options);
    return this.#real.segment(text);
  }
}
