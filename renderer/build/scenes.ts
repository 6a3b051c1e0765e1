import { jsonFaultOf, parseInput, parseJson } from '#broker/contract';
import {
  isLaterVersion,
  SCENE_VERSION,
  sceneSchema,
  type Plan,
  type Scene,
  type ScenePosition,
} from '#tutorials/contract';
import { api, jsonFaultText, pickFile, readText, reasonOf, saveFile } from '../api/index.ts';
import { t } from '../i18n/index.ts';

const LARGEST_FILE_MIB = 16;
/** A scene's nodes start this far below the top of the lowest node that is there. */
const BELOW_PX = 160;

export async function saveScene(vhost: string, positions: ScenePosition[]): Promise<void> {
  const scene = await api('GET /warren/scene/:vhost', { vhost });
  const text = JSON.stringify(positions.length > 0 ? { ...scene, positions } : scene, null, 2);
  saveFile(`${vhost === '/' ? 'warren' : vhost}.scene.json`, `${text}\n`);
}

/** Keeps the positions that the user has chosen, and puts the scene's other nodes below them. */
export function positionsBeside(
  present: readonly ScenePosition[],
  scene: readonly ScenePosition[],
  renamed: Plan['renamed'],
): ScenePosition[] {
  const taken = new Set(present.map(({ kind, name }) => `${kind} ${name}`));
  const added = scene
    .map((position) => {
      const isActor = position.kind === 'producer' || position.kind === 'consumer';
      return { ...position, name: renamed.find(({ from }) => isActor && from === position.name)?.to ?? position.name };
    })
    .filter(({ kind, name }) => !taken.has(`${kind} ${name}`));
  const bottom = present.reduce((lowest, { y }) => Math.max(lowest, y), -Infinity);
  const top = added.reduce((highest, { y }) => Math.min(highest, y), Infinity);
  const shift = Math.max(0, bottom + BELOW_PX - top);
  return [...present, ...added.map((position) => ({ ...position, y: position.y + shift }))];
}

function readScene(name: string, text: string): Scene {
  let json: unknown;
  try {
    json = parseJson(text);
  } catch (cause) {
    throw new Error(t('build.scenes.unreadable', { name, reason: jsonFaultText(jsonFaultOf(text)) }), { cause });
  }
  const { version } = (json ?? {}) as { version?: unknown };
  if (version !== SCENE_VERSION)
    throw new Error(t(`build.scenes.${isLaterVersion(version) ? 'newer' : 'notScene'}`, { name }));
  try {
    return parseInput(sceneSchema, json);
  } catch (cause) {
    throw new Error(t('build.scenes.unreadable', { name, reason: reasonOf(cause) }), { cause });
  }
}

/** Asks for a scene file and checks it. Gives undefined if the user cancels. */
export async function pickScene(): Promise<{ title: string; scene: Scene } | undefined> {
  const file = await pickFile('.json,application/json');
  if (!file) return undefined;
  const { name } = file;
  if (file.size > LARGEST_FILE_MIB * 2 ** 20) {
    throw new Error(
      t('build.scenes.unreadable', { name, reason: t('build.scenes.tooLarge', { most: LARGEST_FILE_MIB }) }),
    );
  }
  return { title: name, scene: readScene(name, await readText(file)) };
}
