<script lang="ts">
  import { SHOP_BUG } from '#tutorials/contract';
  import { href, resource } from '../api/index.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Rich } from '../ui/index.ts';
  import { useBuilder } from './builder.svelte.ts';
  import { isOfShop, removeShop, resumeShop, stopShop } from './shop.ts';

  const canvas = useCanvas();
  const builder = useBuilder();
  const { vhost, actors } = canvas;
  const { order, exchange, routingKey, queue } = SHOP_BUG;

  const CLUES = ['task', 'hint', 'answer'] as const;

  let clue = $state(0);

  const bindings = $derived([...(canvas.feed.state?.bindings.keys() ?? [])].join());
  const trial = resource(async () =>
    bindings ? canvas.source.explain(vhost, exchange, { routing_key: routingKey }) : undefined,
  );
  const isFixed = $derived(trial.value?.queues.includes(queue) ?? false);
  const isRunning = $derived(actors.statuses.some(({ actor, state }) => isOfShop(actor) && state !== 'stopped'));
  const next = $derived(isFixed ? undefined : CLUES[clue + 1]);
</script>

<section class={['row', { isFixed }]} aria-label={t('shop.title')}>
  <p class="grow" aria-live="polite">
    <Rich key={`shop.clues.${isFixed ? 'fixed' : (CLUES[clue] ?? 'task')}`} values={SHOP_BUG} />
  </p>
  <span class="row wrap">
    {#if !isFixed}
      <Button size="small" variant="primary" href={href(['messages', vhost], { field: `order.id = ${order}` })}>
        {t('shop.find', { order })}
      </Button>
    {/if}
    {#if next === 'hint' || next === 'answer'}<Button size="small" onclick={() => clue++}>
        {t(`shop.${next}`)}
      </Button>{/if}
    <Button size="small" onclick={() => (isRunning ? stopShop : resumeShop)(canvas)}>
      {t(isRunning ? 'shop.stop' : 'shop.resume')}
    </Button>
    <Button size="small" onclick={() => removeShop(canvas, builder)}>{t('shop.remove')}</Button>
  </span>
</section>

<style>
  section {
    padding: 7px 12px;
    border-bottom: 1px solid var(--border);
    background: var(--accent-soft);
    font-size: 13px;
  }
  .isFixed {
    background: var(--good-soft);
  }
  span {
    flex: none;
    justify-content: flex-end;
    gap: 6px;
    max-width: 60%;
  }
</style>
