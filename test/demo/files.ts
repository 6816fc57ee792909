import {bertBase} from './hugging-face.ts';
import {gptBaseline, gptJob} from './megatron.ts';
import {llamaLora, ranker, resnet, t5Small, vit} from './text.ts';
import {sweep, unet, whisper} from './trackers.ts';

const FOLDERS = {
  'bert-base': bertBase,
  'gpt-1b': gptJob,
  'gpt-baseline': gptBaseline,
  'llama-lora': llamaLora,
  ranker,
  resnet50: resnet,
  sweep,
  't5-small': t5Small,
  unet,
  'vit-small': vit,
  whisper,
};

/** Every file of the demo, by its path below `fixtures/`. The same on every call. */
export function demoFiles(): Map<string, Buffer> {
  const files = Object.entries(FOLDERS).flatMap(([folder, make]) =>
    Object.entries(make()).map(([path, content]) => [`${folder}/${path}`, Buffer.from(content)]),
  );
  return new Map(files);
}
