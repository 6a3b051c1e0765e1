<script lang="ts">
  import {
    DEFINITION_KINDS,
    type DefinitionKind,
    type ImportReport,
    type LeftOut,
    mayNarrowPermissions,
    type Trimmed,
  } from '#broker/contract';
  import { formatList, t } from '../../i18n/index.ts';
  import { Notice, Table, type Column } from '../../ui/index.ts';
  import { textColumn, word } from '../columns.ts';

  interface Props {
    report: ImportReport;
    isGrowing?: boolean;
  }

  const { report, isGrowing = false }: Props = $props();

  function labelOf(kind: DefinitionKind): string {
    if (kind === 'global_parameters') return t('manage.definitions.globalParameters');
    return t(kind === 'topic_permissions' ? 'manage.permissions.topic.title' : `manage.section.${kind}`);
  }

  const OUTCOMES = ['created', 'replaced', 'unchanged'] as const;
  const kinds = $derived(
    DEFINITION_KINDS.filter((kind) => OUTCOMES.some((outcome) => report.counts[kind][outcome] > 0)),
  );
  const countColumns: Column<DefinitionKind>[] = $derived([
    textColumn('kind', 'type', labelOf),
    ...OUTCOMES.map((outcome) => ({
      id: outcome,
      label: t(`manage.definitions.${outcome}`),
      numeric: true,
      value: (kind: DefinitionKind) => report.counts[kind][outcome],
    })),
  ]);
  const trimmedColumns: Column<Trimmed>[] = $derived([
    textColumn('queue', 'queue', ({ vhost, queue }: Trimmed) => `${queue} (${vhost})`),
    {
      id: 'count',
      label: t('manage.definitions.pushedOut'),
      numeric: true,
      value: ({ count, isEstimate }: Trimmed) => (isEstimate ? `≈ ${count}` : count),
    },
  ]);
  const { leftOut } = $derived(report);
  const leftOutColumns: Column<LeftOut>[] = $derived([
    textColumn('kind', 'type', (item: LeftOut) => item.kind),
    textColumn('name', 'name', (item: LeftOut) =>
      item.vhost === undefined ? item.name : `${item.name} (${item.vhost})`,
    ),
    {
      id: 'why',
      label: word('why'),
      value: (item: LeftOut) => t(`manage.definitions.why.${item.why}`, { keys: formatList(item.keys ?? []) }),
    },
  ]);
</script>

{#if report.replacedUsers.length > 0}
  <Notice tone="warn">
    {t('manage.definitions.replacedUsers', { names: formatList(report.replacedUsers) })}
    {#if report.endsOwnLogin}<strong>{t('manage.definitions.endsOwnLogin')}</strong>{/if}
  </Notice>
{/if}
{#if report.trimmed.length > 0}
  <Notice tone="warn">
    {t('manage.definitions.trimmed')}
    {#if isGrowing}{t('manage.definitions.growing')}{/if}
  </Notice>
  <Table
    label={t('manage.definitions.pushedOut')}
    rows={report.trimmed}
    columns={trimmedColumns}
    filterable={false}
    pageSize={10}
  />
{/if}
{#if mayNarrowPermissions(report)}<Notice>{t('manage.definitions.cancelsConsumers')}</Notice>{/if}
{#if leftOut.length > 0}
  <h3>{t('manage.definitions.leftOut')}</h3>
  <Table
    label={t('manage.definitions.leftOut')}
    rows={leftOut}
    columns={leftOutColumns}
    filterable={false}
    pageSize={10}
  />
{/if}
<h3>{t('manage.definitions.changes')}</h3>
{#if kinds.length > 0}
  <Table label={t('manage.definitions.changes')} rows={kinds} columns={countColumns} filterable={false} />
{:else}
  <p class="muted">{t('manage.definitions.empty')}</p>
{/if}
