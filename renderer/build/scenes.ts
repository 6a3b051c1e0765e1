import { parseInput } from '#broker/contract';
import { sceneSchema, type Scene } from '#tutorials/contract';
import { api, path, pickFile, readText, reasonOf, saveFile } from '../api/index.ts';
import { t } from '../i18n/index.ts';

const LARGEST_FILE_MIB = 16;

export function exportScene(vhost: string): Promise<Scene> {
  return api.get(path`/api/warren/scene/${vhost}`);
}

export async function applyScene(vhost: string, scene: Scene, replace: boolean): Promise<void> {
  await api.post(path`/api/warren/scene/${vhost}`, { scene, replace });
}

export async function saveScene(vhost: string): Promise<void> {
  saveFile(`${vhost === '/' ? 'warren' : vhost}.scene.json`, `${JSON.stringify(await exportScene(vhost), null, 2)}\n`);
}

/** Asks for a scene file and checks it; undefined when the user cancels. */
export async function pickScene(): Promise<{ title: string; scene: Scene } | undefined> {
  const file = await pickFile('.json,application/json');
  if (!file) return undefined;
  try {
    if (file.size > LARGEST_FILE_MIB * 2 ** 20) throw new Error(t('build.scenes.tooLarge', { most: LARGEST_FILE_MIB }));
    return { title: file.name, scene: parseInput(sceneSchema, JSON.parse(await readText(file))) };
  } catch (cause) {
    throw new Error(t('build.scenes.unreadable', { name: file.name, reason: reasonOf(cause) }), { cause });
  }
}
