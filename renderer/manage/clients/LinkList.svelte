<script lang="ts">
  import type { IncomingLinkState, OutgoingLinkState } from '#broker/contract';
  import { load, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { type Column, Notice, Table } from '../../ui/index.ts';
  import { numberColumn, textColumn } from '../columns.ts';
  import { live } from '../live-data.svelte.ts';

  /** Shows the links of an AMQP 1.0 connection. */
  interface Props {
    connection: string;
  }

  type Link = (IncomingLinkState | OutgoingLinkState) & { channel: number };

  const { connection }: Props = $props();

  const sessions = live(() => load(urlOf('GET /connections/:connection/sessions', { connection })));
  const rows = $derived(
    (sessions.value ?? []).flatMap(({ channel_number: channel, incoming_links, outgoing_links }): Link[] =>
      [...incoming_links, ...outgoing_links].map((link) => ({ ...link, channel })),
    ),
  );

  const addressOf = (link: Link): string =>
    'source_address' in link ? link.source_address : (link.target_address ?? t('manage.links.anonymous'));

  const columns: Column<Link>[] = $derived([
    textColumn('link_name', 'name', (link: Link) => link.link_name, { mono: true }),
    numberColumn('channel', 'session', (link: Link) => link.channel),
    textColumn('role', 'linkRole', (link: Link) =>
      t('source_address' in link ? 'manage.links.receives' : 'manage.links.sends'),
    ),
    textColumn('address', 'address', addressOf, { mono: true }),
    numberColumn('credit', 'credit', (link: Link) => link.credit),
    numberColumn('delivery_count', 'deliveryCount', (link: Link) => link.delivery_count),
  ]);
</script>

<section class="stack" aria-label={t('manage.links.title')}>
  <h2>{t('manage.links.title')}</h2>
  {#if sessions.error}<Notice tone="bad">{sessions.error}</Notice>{/if}
  {#if rows.length > 0}
    <Table
      label={t('manage.links.title')}
      {rows}
      {columns}
      key={(link: Link) => `${link.channel}:${link.handle}`}
      pageSize={10}
    />
  {:else if sessions.value}
    <p class="muted">{t('manage.links.hint')}</p>
  {/if}
</section>
