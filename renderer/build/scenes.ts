import { parseInput, type VhostState } from '#broker/contract';
import { sceneSchema, type Scene, type ScenePosition } from '#tutorials/contract';
import { api, path, pickFile, readText, reasonOf, saveFile } from '../api/index.ts';
import { t } from '../i18n/index.ts';
import { isBuiltInExchange } from '../live/graph.ts';

const LARGEST_FILE_MIB = 16;

export type SceneNames = Record<'queues' | 'exchanges', { name: string }[]>;

export async function exportScene(vhost: string, positions: ScenePosition[]): Promise<Scene> {
  const scene = await api.get<Scene>(path`/api/warren/scene/${vhost}`);
  return positions.length > 0 ? { ...scene, positions } : scene;
}

export async function applyScene(vhost: string, scene: Scene, replace: boolean): Promise<void> {
  await api.post(path`/api/warren/scene/${vhost}`, { scene, replace });
}

/** The vhost's queues and exchanges that are in none of these scenes, and that a scene could hold. */
export function namesBeyond(state: VhostState | undefined, scenes: readonly SceneNames[]): string[] {
  const queues = new Set(scenes.flatMap((scene) => scene.queues.map(({ name }) => name)));
  const exchanges = new Set(scenes.flatMap((scene) => scene.exchanges.map(({ name }) => name)));
  return [
    ...[...(state?.queues.values() ?? [])].filter(({ name, exclusive }) => !exclusive && !queues.has(name)),
    ...[...(state?.exchanges.values() ?? [])].filter(({ name }) => !isBuiltInExchange(name) && !exchanges.has(name)),
  ].map(({ name }) => name);
}

export async function saveScene(vhost: string, positions: ScenePosition[]): Promise<void> {
  const scene = await exportScene(vhost, positions);
  saveFile(`${vhost === '/' ? 'warren' : vhost}.scene.json`, `${JSON.stringify(scene, null, 2)}\n`);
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
