import {emitKeypressEvents, type Interface, type Key as Keypress} from 'node:readline';

/** `name` is as the key table spells it: "j", "J", "up", "shift+left", "ctrl+c". `text` is what it types, if anything. */
export type Key = {readonly name: string; readonly text?: string | undefined; readonly keypress?: Keypress};

/** The terminal's answer to a status request, which arrives among the keys. */
export const STATUS_REPLY = '\x1b[0n';

/** Milliseconds for which a lone Escape waits to see whether it is the start of an arrow that was split in transit. */
const ESCAPE_WAIT = 120;

/** Calls `press` for each key of a stream, however the keys are batched or split. A paste is one key named "paste". */
export function listenForKeys(input: NodeJS.ReadableStream, press: (key: Key) => void): () => void {
  let pasted: string | undefined;
  const onKeypress = (_: string | undefined, keypress: Keypress): void => {
    const {name, sequence = ''} = keypress;
    if (name === 'paste-start') pasted = '';
    else if (name === 'paste-end') {
      press({name: 'paste', text: pasted});
      pasted = undefined;
    } else if (pasted !== undefined) pasted += sequence;
    else for (const key of keysOf(keypress)) press(key);
  };
  emitKeypressEvents(input, {escapeCodeTimeout: ESCAPE_WAIT} as unknown as Interface);
  input.on('keypress', onKeypress);
  return () => input.off('keypress', onKeypress);
}

/** Alt with these moves and deletes by word in a text field. */
const WORD_KEYS = /^\x1b[bfd\x7f]$/;

function keysOf(keypress: Keypress): Key[] {
  const {name = '', sequence = '', ctrl, meta, shift} = keypress;
  // An Escape that is followed at once by another key looks like Alt with that key.
  if (/^\x1b(?:\x1b|[^[O]$|[[O]$)/.test(sequence) && !WORD_KEYS.test(sequence)) {
    return [{name: 'escape'}, ...keysOf({...keypress, meta: false, sequence: sequence.slice(1)})];
  }
  if (sequence.endsWith(STATUS_REPLY) || name === 'undefined') return [];
  if (!/[\x00-\x1f\x7f-\x9f]/.test(sequence))
    return [{name: sequence === ' ' ? 'space' : sequence, text: sequence, keypress}];
  const modifier = ctrl ? 'ctrl+' : shift ? 'shift+' : meta && name !== 'escape' ? 'alt+' : '';
  return [{name: modifier + (name === 'return' ? 'enter' : name), keypress}];
}
