import {execFileSync} from 'node:child_process';
import {symlinkSync} from 'node:fs';
import {expect, test} from 'vitest';
import {scan, settle, TENSORS, writeTree, ZIP} from './tree.ts';

const inside = (folder, names) => names.replace(/\S+/g, name => `${folder}/${name}`);
const hf = names => inside('checkpoint-500', names);
const FULL = hf('model.safetensors optimizer.pt scheduler.pt trainer_state.json training_args.bin');
const ZERO = 'mp_rank_00_model_states.pt zero_pp_rank_0_mp_rank_00_optim_states.pt';
const DCP = '__0_0.distcp .metadata';
const TRACKER = 'latest_checkpointed_iteration.txt';

test.each([
  ['hugging-face 500 resumable', FULL],
  ['hugging-face 500 weights-only', hf('adapter_model.safetensors trainer_state.json')],
  ['hugging-face 500 resumable', `${hf('trainer_state.json')} ${inside('checkpoint-500/global_step500', ZERO)}`],
  ['hugging-face 500 resumable', hf('pytorch_model_fsdp.bin optimizer.bin scheduler.pt trainer_state.json')],
  ['hugging-face 500 partial no weights', hf('trainer_state.json')],
  ['hugging-face 500 partial no trainer_state', hf('model.safetensors optimizer.pt')],
  ['hugging-face 500 partial has 1 of 2', hf('model-00001-of-00002.safetensors trainer_state.json')],
  ['hugging-face 500 partial save not finished', 'tmp-checkpoint-500/model.safetensors'],
  ['hugging-face 500 partial model.safetensors is cut', FULL, {[hf('model.safetensors')]: TENSORS.slice(0, -1)}],
  ['hugging-face 500 partial optimizer.pt is cut', FULL, {[hf('optimizer.pt')]: ZIP.slice(0, 50)}],
  ['hugging-face 500 partial optimizer.pt is empty', FULL, {[hf('optimizer.pt')]: ''}],
  ['hugging-face 500 partial optimizer.pt is a Git', FULL, {[hf('optimizer.pt')]: 'version https://git-lfs.x'}],
  ['hugging-face 70 weights-only', inside('last-checkpoint', 'pytorch_model.bin trainer_state.json')],
  ['megatron 200 resumable', 'iter_0000200/mp_rank_00/model_optim_rng.pt', {[TRACKER]: '200'}],
  ['megatron 200 partial newer than', 'iter_0000200/mp_rank_00/model_optim_rng.pt', {[TRACKER]: '100'}],
  ['megatron 200 resumable', inside('iter_0000200', `${DCP} metadata.json`)],
  ['megatron 200 partial no metadata.json', inside('iter_0000200', DCP)],
  ['deepspeed 30 resumable', inside('global_step30', ZERO), {latest: 'global_step30'}],
  ['deepspeed 30 partial has 2 of 3', inside('global_step30', `${ZERO} zero_pp_rank_2_mp_rank_00_optim_states.pt`)],
  ['torchtitan 40 resumable', inside('checkpoint/step-40', DCP)],
  ['torchtitan 40 weights-only', 'step-40/__0_0.distcp', {'step-40/.metadata': 'state_dict_metadata w'}],
  ['torchtitan 40 partial no .metadata', 'step-40/__0_0.distcp'],
  ['dcp 8 present', inside('save_step8', DCP)],
  ['lightning 300 present', 'checkpoints/epoch=2-step=300.ckpt'],
  ['nemo 9 partial marked', 'gpt--val_loss=1.25-step=9.ckpt gpt--val_loss=1.25-step=9-unfinished'],
  ['nemo 9 present', inside('gpt--val_loss=1.25-step=9-last/weights', DCP)],
  ['orbax 3 resumable', '3/_CHECKPOINT_METADATA', {'3/default/_METADATA': 'tree_metadata opt_state'}],
  ['orbax 3 present', '3/default/checkpoint'],
  ['orbax 3 partial', '3.orbax-checkpoint-tmp-17/default/_METADATA'],
  ['olmo 50 resumable', inside('step50-unsharded', 'model.pt optim.pt train.pt')],
  ['olmo-core 50 partial', 'step50/train/rank0.pt step50/model_and_optim/__0_0.distcp'],
  ['tensorflow 700 present', 'model.ckpt-700.index model.ckpt-700.data-00000-of-00001 model.ckpt-700.meta'],
  ['tensorflow 700 partial no .data', 'model.ckpt-700.index'],
  ['ultralytics undefined present', 'weights/best.pt'],
  ['mmengine 90 present', 'iter_90.pth last_checkpoint'],
  ['file 60 resumable', 'model_step60.pt optimizer_step60.pt'],
  ['file 60 present', 'ep1-ba60-rank0.pt ep1-ba60-rank1.pt'],
  ['file 5000 weights-only', 'lora_step_5k.safetensors'],
  ['file 2000 present', 'rl_model_2000_steps.zip'],
  ['file 1000 present', 'model_1000_steps_3_epochs.pt'],
  ['file 500 present', 'run_7_epoch_3_iter_500.pth'],
  ['file 2000 present', 'ckpt_2000_ema.pt'],
  ['file 2000 present', 'ckpt_2000_rank0.pt ckpt_2000_rank1.pt'],
  ['file undefined present', 'ckpt.pt'],
])('%s: %s', (expected, names, others = {}) => {
  const checkpoints = settle({found: scan(writeTree(names, others))});
  const described = checkpoints.map(({layout, step, state, detail}) => `${layout} ${step} ${state} ${detail}`);
  expect(described.map(text => text.slice(0, expected.length))).toEqual([expected]);
});

test.each([
  'bert/config.json bert/model-00001-of-00002.safetensors bert/pytorch_model.bin bert/tokenizer.model',
  'data/shard_00001.bin data/train_000002.pt data/train.bin data/faiss.index data/samples_step100.pt',
  'checkpoints/resnet50.pth checkpoints/vit-19c8e357.pth bert_model.ckpt.index yolov8n.pt',
  '42/metrics.csv 0/meta.yaml 1/default/notes.txt step1/train.log',
])('no checkpoint: %s', names => {
  expect(scan(writeTree(names))).toEqual([]);
});

test('measures a checkpoint that holds a pipe and a loop of links', () => {
  const root = writeTree('checkpoints/checkpoint-5/model.safetensors');
  const folder = `${root}/checkpoints/checkpoint-5`;
  execFileSync('mkfifo', [`${folder}/optimizer.pt`]);
  symlinkSync('.', `${folder}/again`);
  symlinkSync('loop.pt', `${folder}/loop.pt`);
  expect(scan(root)).toMatchObject([{state: 'weights-only', bytes: TENSORS.length, home: root}]);
});
