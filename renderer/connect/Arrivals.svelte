<script lang="ts">
  import type { ClientView } from '#broker/contract';
  import { untrack } from 'svelte';
  import { feed, href, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Badge, Button, Rich } from '../ui/index.ts';

  const MOST_SHOWN = 3;

  // Remembered here, since a snippet has come and gone before anyone can read its name.
  let arrivals = $state.raw<ClientView[]>([]);
  const present = $derived(feed.state?.clients);

  $effect(() => {
    const current = [...(present?.values() ?? [])].filter(({ actor }) => actor === null);
    const gone = untrack(() => arrivals).filter(({ id }) => !present?.has(id));
    arrivals = [...current, ...gone].sort((a, b) => b.connectedAt - a.connectedAt).slice(0, MOST_SHOWN);
  });
</script>

<section class={['card stack tight', { arrived: arrivals.length > 0 }]} aria-labelledby="arrivals" aria-live="polite">
  <div class="row">
    <span class="light"></span>
    <h2 id="arrivals" class="grow">{t('connect.arrivals')}</h2>
    {#if arrivals.length > 0}
      <Button size="small" variant="primary" href={href(['live', session.vhost])}>{t('connect.watch')}</Button>
    {/if}
  </div>
  {#each arrivals as client (client.id)}
    {const isConnected = $derived(present?.get(client.id)?.closedAt === null)}
    <p class="row">
      <strong class="truncate">{client.name}</strong>
      <span class="grow truncate muted">{client.user}{client.tls ? ' · TLS' : ''}</span>
      <Badge tone={isConnected ? 'good' : 'neutral'}>{t(isConnected ? 'connect.connected' : 'connect.left')}</Badge>
    </p>
  {:else}
    <p class="muted"><Rich key="connect.waiting" values={{ vhost: session.vhost }} /></p>
  {/each}
</section>

<style>
  .light {
    width: 10px;
    height: 10px;
    border: 2px solid var(--edge);
    border-radius: 50%;
  }
  .arrived {
    border-color: var(--good);
  }
  .arrived .light {
    border-color: var(--good);
    background: var(--good);
  }
</style>
