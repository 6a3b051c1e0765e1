<script lang="ts">
  import type { ApiExchange } from '#broker/contract';
  import { href, navigate, urlOf } from '../../api/index.ts';
  import { isBuiltInExchange } from '../../canvas/graph/graph.ts';
  import { t } from '../../i18n/index.ts';
  import { Button, Notice } from '../../ui/index.ts';
  import BrowseDialog from '../../ui/message/BrowseDialog.svelte';
  import PublishForm from '../../ui/message/PublishForm.svelte';
  import ExchangeDialog from '../../ui/topology/ExchangeDialog.svelte';
  import { exchangeSpecOf, type ExchangeSpec } from '../../ui/topology/specs.ts';
  import { deleteExchange } from '../actions.ts';
  import { argumentFacts } from '../arguments-text.ts';
  import BindingList from '../bindings/BindingList.svelte';
  import Charts from '../Charts.svelte';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import Figures from '../Figures.svelte';
  import Fold from '../Fold.svelte';
  import { objectLabel } from '../links.ts';
  import { changed, follow } from '../live-data.svelte.ts';

  interface Props {
    vhost: string;
    name: string;
  }

  const { vhost, name }: Props = $props();

  const url = $derived(urlOf('GET /exchanges/:vhost/:exchange', { vhost, exchange: name }));

  const followed = follow(() => vhost);
  let editing = $state.raw<ExchangeSpec>();
  let isBrowsing = $state(false);
</script>

<Detail section="exchanges" {url} title={(exchange: ApiExchange) => objectLabel(exchange.name)}>
  {#snippet actions(exchange: ApiExchange, leaveIf)}
    {#if !isBuiltInExchange(exchange.name)}<Button href={href(['live', vhost], { exchange: name })}>
        {t('manage.onCanvas')}
      </Button>{/if}
    {#if exchange.name !== ''}<Button href={href(['messages', vhost], { exchange: name })}>
        {t('inspector.history')}
      </Button>{/if}
    {#if exchange.type === 'x-delayed-message'}<Button onclick={() => (isBrowsing = true)}>
        {t('messages.browse.delayed')}
      </Button>{/if}
    {#if !isBuiltInExchange(exchange.name)}
      <Button onclick={() => (editing = exchangeSpecOf(exchange))}>{t('ui.edit')}</Button>
      <Button variant="danger" onclick={() => leaveIf(deleteExchange(exchange))}>{t('ui.delete')}</Button>
    {/if}
  {/snippet}
  {#snippet children(exchange: ApiExchange)}
    {const counts = $derived(followed.state?.exchanges.get(exchange.name)?.counts)}
    <Figures
      figures={(['received', 'dropped', 'returned'] as const).map((figure) => [
        t(`inspector.figures.${figure}`),
        counts?.[figure],
      ])}
    />
    <Fold title={t('manage.publish')}>
      {#if exchange.internal}
        <Notice>{t('manage.exchanges.internal')}</Notice>
      {:else}
        <PublishForm {vhost} vhostState={followed.state} to={{ exchange: exchange.name }} />
      {/if}
    </Fold>
    <Charts {url} rates={['publish_in', 'publish_out']} />
    <div class="cards">
      <Facts
        title={word('details')}
        facts={[
          [word('vhost'), vhost],
          [word('type'), exchange.type],
          [word('durable'), yesNo(exchange.durable)],
          [word('autoDelete'), yesNo(exchange.auto_delete)],
          [word('internal'), yesNo(exchange.internal)],
          [word('policy'), exchange.policy],
        ]}
      />
      <Facts title={word('arguments')} facts={argumentFacts(exchange.arguments)} hint={t('ui.none')} mono />
    </div>
    {#if exchange.name === ''}
      <Notice tone="info">{t('manage.exchanges.defaultRule')}</Notice>
    {:else}
      <BindingList
        label={t('manage.exchanges.routesTo')}
        url={urlOf('GET /exchanges/:vhost/:exchange/bindings/source', { vhost, exchange: name })}
        preset={{ vhost, source: name }}
      />
      <BindingList
        label={t('manage.exchanges.fedBy')}
        url={urlOf('GET /exchanges/:vhost/:exchange/bindings/destination', { vhost, exchange: name })}
        preset={{ vhost, destination: name, destinationKind: 'exchange' }}
      />
    {/if}
  {/snippet}
</Detail>

{#if editing}
  <ExchangeDialog {vhost} old={editing} ondone={changed} onclose={() => (editing = undefined)} />
{:else if isBrowsing}
  <BrowseDialog
    {vhost}
    kind="exchange"
    {name}
    onfollow={(id: number) => navigate(['messages', vhost], { message: id })}
    onclose={() => (isBrowsing = false)}
  />
{/if}
