/** Controls, which a terminal would obey, and the marks that reorder or break a line. */
export const CONTROLS = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** JSON with every control spelled out, since `JSON.stringify` leaves some of them raw. */
export function inertJson(value: string | boolean | null): string {
  return JSON.stringify(value).replace(
    CONTROLS,
    control => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
