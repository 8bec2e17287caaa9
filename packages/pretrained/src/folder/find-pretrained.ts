import { isFolder } from '@x/platform';
import { fromHub } from '#platform/folder/hub';
import { unlessMissing } from './files.ts';

/** `owner/model` or `model`, and then perhaps `@revision`. */
const HUB_NAME = /^(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/;

/**
 * The folder of a model or an adapter. A path that exists is that folder. Otherwise a name such as `owner/model` or
 * `owner/model@revision` is looked up in Hugging Face's cache, and downloaded into it if need be.
 */
export async function findPretrained(source: string): Promise<string> {
  if (typeof source !== 'string' || source === '')
    throw new TypeError('A model is named by its folder, or by its name on the hub.');
  const [, name, revision = 'main'] = HUB_NAME.exec(source) ?? [];
  return name && (await unlessMissing(isFolder(source))) === undefined ? fromHub(name, revision) : source;
}
