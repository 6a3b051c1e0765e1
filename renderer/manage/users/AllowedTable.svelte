<script lang="ts">
  import type { Allowed } from '#broker/contract';
  import { urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Badge, Notice, Table, type Column } from '../../ui/index.ts';
  import { textColumn, word, yesNo } from '../columns.ts';
  import { objectHref, objectLabel } from '../links.ts';
  import { find, live } from '../live-data.svelte.ts';

  interface Props {
    vhost: string;
    user: string;
  }

  const { vhost, user }: Props = $props();

  const allowed = live(() => find(urlOf('GET /warren/allowed/:vhost/:user', { vhost, user })));
  const href = ({ kind, name }: Allowed): string => objectHref(kind, vhost, name);

  const columns: Column<Allowed>[] = $derived([
    textColumn('name', 'name', (row: Allowed) => objectLabel(row.name), { href }),
    textColumn('kind', 'type', (row: Allowed) => word(row.kind)),
    textColumn('configure', 'configure', (row: Allowed) => yesNo(row.configure), { cell: configure }),
    textColumn('write', 'write', (row: Allowed) => yesNo(row.write), { cell: write }),
    textColumn('read', 'read', (row: Allowed) => yesNo(row.read), { cell: read }),
  ]);
</script>

{#snippet badge(isAllowed: boolean)}<Badge tone={isAllowed ? 'good' : 'neutral'}>
    {isAllowed ? '✓' : '✕'}
    {yesNo(isAllowed)}
  </Badge>{/snippet}
{#snippet configure(row: Allowed)}{@render badge(row.configure)}{/snippet}
{#snippet write(row: Allowed)}{@render badge(row.write)}{/snippet}
{#snippet read(row: Allowed)}{@render badge(row.read)}{/snippet}

<section class="stack" aria-label={t('manage.permissions.allows')}>
  <div>
    <h2>{t('manage.permissions.allows')}</h2>
    <p class="muted">{t('manage.permissions.allowsHelp')}</p>
  </div>
  {#if allowed.error}<Notice tone="bad">{allowed.error}</Notice>{/if}
  {#if allowed.value}
    <Table
      label={t('manage.permissions.allows')}
      rows={allowed.value}
      {columns}
      key={(row: Allowed) => `${row.kind} ${row.name}`}
      pageSize={20}
    />
  {/if}
</section>
