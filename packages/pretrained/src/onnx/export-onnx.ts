import { exportFile, type Exporter } from '@x/model-io/internal';
import { checkOptionsObject } from '@x/options';
import { joinPath, writeAtomically } from '@x/platform';
import { jsonIn, toJson } from '../model/json.ts';
import { partsOf, unwrap, type Pretrained, type PretrainedModel } from '../model/pretrained-model.ts';
import { signatureOf } from './signatures.ts';

/** The files beside the weights. Transformers.js reads a chat template only from tokenizer_config.json. */
function sideFiles(model: PretrainedModel, hasExternalData: boolean): Map<string, Uint8Array> {
  const files = new Map(partsOf(model).files);
  if (files.has('tokenizer.json')) {
    const template = files.get('chat_template.jinja');
    const config = {
      ...jsonIn(files, 'tokenizer_config.json'),
      ...(template && { chat_template: new TextDecoder().decode(template) }),
    };
    files.set('tokenizer_config.json', toJson(config, files.get('tokenizer_config.json')));
  }
  const settings = { dtype: 'fp32', use_external_data_format: hasExternalData };
  return files.set(
    'config.json',
    toJson({ ...model.config, 'transformers.js_config': settings }, files.get('config.json')),
  );
}

/** What `exportOnnx` does with a model from `loadPretrained`. A path that does not end in `.onnx` is a folder. */
export const exportPretrained: Exporter = async (model, path, options) => {
  const isFolder = typeof path === 'string' && !path.endsWith('.onnx');
  if (!isFolder && options?.example !== undefined) return exportFile(model, path, options);
  checkOptionsObject('exportOnnx', options, ['externalData']);
  const { model: base, lora } = unwrap('exportOnnx', model as Pretrained);
  const { forward, ...shapes } = signatureOf(base);
  const exported = await exportFile(
    {
      variables: (model as Pretrained).variables,
      forward: lora ? (x: never) => lora.during(() => forward(x)) : forward,
    },
    isFolder ? joinPath(path, 'onnx', 'model.onnx') : path,
    { ...shapes, ...options },
  );
  if (isFolder)
    for (const [name, bytes] of sideFiles(base, exported.dataFile !== undefined))
      await writeAtomically(joinPath(path, name), [bytes]);
  return exported;
};
