<script lang="ts">
  import type { LogEntry } from '#broker/contract';
  import { api } from '../api/index.ts';
  import { formatTime, t } from '../i18n/index.ts';
  import { Badge, Checkbox, EmptyState, Notice, Table, type Column } from '../ui/index.ts';
  import { textColumn } from './columns.ts';
  import { live } from './live-data.svelte.ts';

  const TONES = { info: 'neutral', warn: 'warn', error: 'bad' } as const;

  let onlyProblems = $state(false);
  const log = live(() => api('GET /warren/log'));
  const rows = $derived((log.value ?? []).filter(({ level }) => !onlyProblems || level !== 'info').toReversed());
  const columns: Column<LogEntry>[] = $derived([
    textColumn('time', 'time', (entry: LogEntry) => String(entry.id), { cell: time, mono: true }),
    textColumn('level', 'level', (entry: LogEntry) => t(`manage.log.${entry.level}`), { cell: level }),
    textColumn('message', 'message', (entry: LogEntry) => entry.message),
  ]);
</script>

{#snippet time(entry: LogEntry)}<span class="time">{formatTime(entry.time)}</span>{/snippet}
{#snippet level(entry: LogEntry)}<Badge tone={TONES[entry.level]}>{t(`manage.log.${entry.level}`)}</Badge>{/snippet}

{#if log.error}<Notice tone="bad">{log.error}</Notice>{/if}
{#if log.value}
  <Table label={t('manage.section.log')} {rows} {columns} key={(entry: LogEntry) => entry.id} pageSize={100}>
    {#snippet actions()}<Checkbox label={t('manage.log.onlyProblems')} bind:checked={onlyProblems} />{/snippet}
    {#snippet empty()}<EmptyState title={t('manage.nothingYet')} body={t('manage.log.hint')} />{/snippet}
  </Table>
{/if}

<style>
  .time {
    white-space: nowrap;
  }
</style>
