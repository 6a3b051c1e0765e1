<script lang="ts">
  import type { ClientView } from '#broker/contract';
  import { untrack } from 'svelte';
  import { feed, href, navigate, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import FindingCard from '../ui/findings/FindingCard.svelte';
  import { Badge, Button, Rich } from '../ui/index.ts';

  interface Arrival extends ClientView {
    isRefused: boolean;
  }

  const MOST_SHOWN = 3;

  // Arrivals are remembered here, since a snippet has come and gone before anyone can read its name.
  let arrivals = $state.raw<Arrival[]>([]);
  /** The page was opened at this time by the broker's clock. */
  let since = $state<number>();
  const clients = $derived(feed.state?.clients);
  const findings = $derived(feed.state?.findings);
  const errors = $derived([...(findings?.values() ?? [])].filter(({ kind }) => kind === 'error'));
  /** A client that is refused a login or a vhost never arrives, and is known only by its finding. */
  const shownErrors = $derived(
    errors
      .filter(({ client, lastAt }) => lastAt > (since ?? Infinity) || arrivals.some(({ id }) => id === client?.id))
      .sort((a, b) => b.lastAt - a.lastAt)
      .slice(0, MOST_SHOWN),
  );
  const tone = $derived.by(() => {
    const [latest] = arrivals;
    const hasFailed = latest?.isRefused === true || (shownErrors[0]?.lastAt ?? -1) >= (latest?.connectedAt ?? 0);
    return hasFailed ? 'bad' : latest && 'good';
  });

  /** An id is used again after a restart. */
  const isSame = (a: ClientView, b: ClientView | undefined): boolean =>
    a.id === b?.id && a.connectedAt === b.connectedAt;

  function isConnected(client: ClientView): boolean {
    const now = clients?.get(client.id);
    return feed.status === 'live' && isSame(client, now) && now?.closedAt === null;
  }

  function note(seen: ClientView[]): void {
    const known = arrivals;
    const fresh = seen.filter(({ actor }) => actor === null).slice(-MOST_SHOWN);
    arrivals = [...known, ...fresh]
      .filter((client, index, all) => all.findIndex((other) => isSame(client, other)) === index)
      .sort((a, b) => b.connectedAt - a.connectedAt)
      .slice(0, MOST_SHOWN)
      .map((client) => ({
        ...client,
        // It is kept, since a finding names only the latest client to make that mistake.
        isRefused:
          known.some((before) => before.isRefused && isSame(client, before)) ||
          errors.some((finding) => finding.reply !== null && finding.client?.id === client.id),
      }));
  }

  // Events are read, since a quick client comes and goes within one batch and is never in the state.
  $effect(() =>
    untrack(() =>
      feed.listen({
        reset(state) {
          if (state.vhost !== session.vhost) return;
          since ??= state.at;
          note([...state.clients.values()].sort((a, b) => a.connectedAt - b.connectedAt));
        },
        receive(events) {
          if (!events.some(({ type }) => type === 'client' || type === 'finding')) return;
          note(events.flatMap((event) => (event.type === 'client' && event.added ? event.client : [])));
        },
      }),
    ),
  );
</script>

<section class={['card stack tight', tone && `is-${tone}`]} aria-labelledby="arrivals" aria-live="polite">
  <div class="row">
    <span class="light"></span>
    <h2 id="arrivals" class="grow">{t('connect.arrivals')}</h2>
    {#if tone === 'good'}
      <Button size="small" variant="primary" href={href(['live', session.vhost])}>{t('connect.watch')}</Button>
    {/if}
  </div>
  {#each arrivals as client (`${client.id} ${client.connectedAt}`)}
    <p class="row">
      <strong class="truncate">{client.name}</strong>
      <span class="grow truncate muted">{client.user}{client.tls ? ' · TLS' : ''}</span>
      {#if client.isRefused}<Badge tone="bad">{t('connect.refused')}</Badge>{/if}
      {#if isConnected(client)}
        <Badge tone={client.isRefused ? 'neutral' : 'good'}>{t('connect.connected')}</Badge>
      {:else if !client.isRefused}
        <Badge tone="neutral">{t('connect.left')}</Badge>
      {/if}
    </p>
  {/each}
  {#if tone === 'bad'}
    {#each shownErrors as finding, index (finding.id)}
      <FindingCard
        {finding}
        startsOpen={index === 0}
        exists={() => false}
        onselect={({ kind, id }) => navigate(['live', session.vhost], { [kind]: id })}
      />
    {/each}
  {:else if !tone}
    <p class="muted"><Rich key="connect.waiting" values={{ vhost: session.vhost }} /></p>
  {/if}
</section>

<style>
  .light {
    width: 10px;
    height: 10px;
    border: 2px solid var(--edge);
    border-radius: 50%;
  }
  .is-good {
    --tone: var(--good);
  }
  .is-bad {
    --tone: var(--bad);
  }
  .is-good,
  .is-bad {
    border-color: var(--tone);
  }
  :is(.is-good, .is-bad) .light {
    border-color: var(--tone);
    background: var(--tone);
  }
</style>
