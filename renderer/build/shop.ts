import { type Actor, type EditChangeInput, SHOP } from '#tutorials/contract';
import type { CanvasState } from '../canvas/state.svelte.ts';
import { t } from '../i18n/index.ts';
import { askToEdit, edit } from '../ui/plan/question.svelte.ts';
import type { Builder } from './builder.svelte.ts';

/** A client of the user's own may have one of these names, so it must also use the shop's queues or exchanges. */
export function isOfShop(actor: Actor): boolean {
  const place = actor.kind === 'consumer' ? actor.queue : actor.exchange;
  return place.startsWith('shop.') && SHOP.actors.some(({ name }) => name === actor.name);
}

export async function startShop({ vhost, actors }: CanvasState, { edits }: Builder): Promise<void> {
  const question = { title: t('shop.start'), action: t('shop.start') };
  edits.record('open', t('shop.title'), await edit(vhost, [{ do: 'open-scene', scene: SHOP, mode: 'add' }], question));
  await actors.refresh();
}

export async function stopShop({ vhost, actors }: CanvasState): Promise<void> {
  const changes = actors.settings.filter(isOfShop).map(({ name }) => ({ do: 'stop-actor', name }) as const);
  await edit(vhost, changes, { title: t('shop.stop'), action: t('shop.stop') });
}

export async function resumeShop({ actors }: CanvasState): Promise<void> {
  for (const { name } of actors.settings.filter(isOfShop)) await actors.command(name, { type: 'start' });
}

export async function removeShop(canvas: CanvasState, { edits }: Builder): Promise<void> {
  const { vhost, actors, feed } = canvas;
  const deletions = (kind: 'queue' | 'exchange'): EditChangeInput[] =>
    SHOP[`${kind}s`].flatMap(({ name }) => (feed.state?.[`${kind}s`].has(name) ? { do: 'delete', kind, name } : []));
  const changes: EditChangeInput[] = [
    ...actors.settings.filter(isOfShop).map(({ name }) => ({ do: 'remove-actor', name }) as const),
    ...deletions('queue'),
    ...deletions('exchange'),
  ];
  const question = { title: t('shop.remove'), body: t('shop.removeBody'), action: t('ui.delete') };
  const applied = await askToEdit(vhost, changes, question);
  if (applied) canvas.selection = undefined;
  edits.record('remove', t('shop.title'), applied);
}
