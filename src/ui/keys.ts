import {emitKeypressEvents, type Interface, type Key as Keypress} from 'node:readline';

/** `name` is as the key table spells it: "j", "J", "up", "shift+left", "ctrl+c". `text` is what it types, if anything. */
export type Key = {readonly name: string; readonly text?: string | undefined; readonly keypress?: Keypress};

/** Milliseconds for which a lone Escape waits to see whether it is the start of an arrow that was split in transit. */
const ESCAPE_WAIT = 120;
const CTRL_C = '\x03';

/** Alt with these moves and deletes by word in a text field. */
const WORD_KEYS = /^\x1b[bfd\x7f]$/;
const ESCAPE_AND_KEY = /^\x1b(?:\x1b|.$)/su;

/**
 * Calls `press` for each key of a stream, however the keys are batched or split. A paste is one key named "paste".
 * If a key pauses the stream, the rest of its batch is dropped.
 */
export function listenForKeys(input: NodeJS.ReadableStream, press: (key: Key) => void): () => void {
  let pasted: string | undefined;
  let batch = '';
  const onData = (data: Buffer | string): void => {
    batch = data.toString();
    // A way out of a paste whose end was lost.
    if (batch === CTRL_C) pasted = undefined;
  };
  const decode = (keypress: Keypress): Key[] => {
    const {name, sequence = ''} = keypress;
    if (name === 'paste-start') pasted = '';
    else if (pasted === undefined) return keysOf(keypress, batch);
    else if (name !== 'paste-end') pasted += sequence;
    else {
      const text = pasted;
      pasted = undefined;
      return [{name: 'paste', text}];
    }
    return [];
  };
  const onKeypress = (_: string | undefined, keypress: Keypress): void => {
    for (const key of decode(keypress)) if (!input.isPaused()) press(key);
  };
  input.on('data', onData);
  emitKeypressEvents(input, {escapeCodeTimeout: ESCAPE_WAIT} as unknown as Interface);
  input.on('keypress', onKeypress);
  return () => input.off('keypress', onKeypress).off('data', onData);
}

function keysOf(keypress: Keypress, batch: string): Key[] {
  const {name = '', sequence = '', ctrl, meta, shift} = keypress;
  // An Escape that is followed at once by another key looks like Alt with that key, whose bytes always come together.
  if (ESCAPE_AND_KEY.test(sequence) && !(WORD_KEYS.test(sequence) && batch.includes(sequence)))
    return [{name: 'escape'}, ...keysOf({...keypress, meta: false, sequence: sequence.slice(1)}, batch)];
  if (name === 'undefined') return [];
  if (!/[\x00-\x1f\x7f-\x9f]/.test(sequence))
    return [{name: sequence === ' ' ? 'space' : sequence, text: sequence, keypress}];
  const modifier = ctrl ? 'ctrl+' : shift ? 'shift+' : meta && name !== 'escape' ? 'alt+' : '';
  return [{name: modifier + (name === 'return' ? 'enter' : name), keypress}];
}
