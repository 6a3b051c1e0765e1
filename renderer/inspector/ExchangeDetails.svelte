<script lang="ts">
  import { EXCHANGE_TYPES, type ExchangeView, type VhostState } from '#broker/contract';
  import { isBuiltInExchange } from '../canvas/graph/graph.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import Facts from '../ui/Facts.svelte';
  import { Button } from '../ui/index.ts';
  import BrowseDialog from '../ui/message/BrowseDialog.svelte';
  import TryKey from '../ui/routing/TryKey.svelte';
  import { routingType } from '../ui/topology/names.ts';
  import BindingList from './BindingList.svelte';
  import { useEditor } from './editor.ts';
  import Figures from './Figures.svelte';

  interface Props {
    exchange: ExchangeView;
    vhostState: VhostState;
  }

  const { exchange, vhostState }: Props = $props();
  const canvas = useCanvas();
  const editor = useEditor();

  let isBrowsing = $state(false);
  const { name } = $derived(exchange);
  const type = $derived(EXCHANGE_TYPES.find((known) => known === exchange.type));
  const { bindings: allBindings } = $derived(vhostState);
  const bindings = $derived([...allBindings.values()].filter(({ source }) => source === name));
</script>

{#if type}<p class="small muted">
    {t(name === '' ? 'build.join.defaultExchange' : `build.exchange.types.${type}`)}
  </p>{/if}
<Figures counts={exchange.counts} main={canvas.can.trace ? ['received', 'dropped', 'returned'] : ['received']} />
{#if type === 'x-delayed-message' && canvas.can.browse}
  <Button size="small" onclick={() => (isBrowsing = true)}>{t('messages.browse.delayed')}</Button>
{/if}
<TryKey
  source={canvas.source}
  vhost={canvas.vhost}
  exchange={name}
  usesHeaders={routingType(exchange) === 'headers'}
  onanswer={canvas.explain}
/>
<BindingList {bindings} end="destination" initial={name === '' ? undefined : { source: name }} />
<section class="stack tight">
  <div class="row">
    <h3 class="eyebrow grow">{t('inspector.declaration')}</h3>
    {#if canvas.can.edit && !isBuiltInExchange(name)}
      <Button size="small" onclick={() => editor.askToChange(exchange)}>
        {t('inspector.change')}
      </Button>
    {/if}
  </div>
  <Facts
    facts={[
      [t('build.durable'), exchange.durable],
      [t('build.autoDelete'), exchange.autoDelete],
      [t('build.exchange.internal'), exchange.internal],
      ...Object.entries(exchange.arguments),
    ]}
  />
</section>

{#if isBrowsing}
  <BrowseDialog
    vhost={canvas.vhost}
    kind="exchange"
    {name}
    onclose={() => (isBrowsing = false)}
    onfollow={(id: number) => canvas.show({ kind: 'message', id })}
  />
{/if}
