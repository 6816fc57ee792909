/** One table of the benchmark. Each row is measured on its own, and gives the cells that follow its name. */
export type Section = {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: Readonly<Record<string, () => Promise<string[]> | string[]>>;
};

export const whole = (value: number): string => Math.round(value).toLocaleString('en');
export const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(2);
