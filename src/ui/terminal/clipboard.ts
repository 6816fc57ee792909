import {execFile} from 'node:child_process';

/** Puts text on the clipboard of the machine that the user sits at, with OSC 52. */
export function copyToClipboard(text: string, send: (codes: string) => void, env: NodeJS.ProcessEnv): void {
  const request = `\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`;
  // GNU screen passes on only what is wrapped for it, in pieces that fit its buffer.
  send(env.STY && !env.TMUX ? request.replace(/.{1,200}/g, '\x1bP$&\x1b\\') : request);
  if (!env.TMUX) return;
  // As it comes, tmux ignores such a request from a program, but makes one itself for a buffer that is set with -w.
  const {stdin} = execFile('tmux', ['load-buffer', '-w', '-'], {timeout: 5000}, () => {});
  stdin?.on('error', () => {}).end(text);
}
