<script lang="ts">
  import { type Finding, type Json, valueLiteral } from '#broker/contract';
  import { t } from '../../i18n/index.ts';

  interface Props {
    rows: Finding['comparison'];
  }

  const { rows }: Props = $props();

  const show = (value: Json): string => (value === null ? t('coach.absent') : valueLiteral(value));
</script>

<table class="small">
  <thead>
    <tr class="muted">
      <th>{t('coach.setting')}</th>
      <th>{t('coach.current')}</th>
      <td></td>
      <th>{t('coach.requested')}</th>
    </tr>
  </thead>
  <tbody class="mono">
    {#each rows as { field, current, requested } (field)}
      {const differs = $derived(show(current) !== show(requested))}
      <tr class={{ differs }}>
        <th scope="row">{field}</th>
        <td>{show(current)}</td>
        <td>{differs ? '≠' : ''}</td>
        <td>{show(requested)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  th,
  td {
    padding: 2px 6px;
    overflow-wrap: anywhere;
  }
  thead {
    border-bottom: 1px solid var(--border);
  }
  .differs {
    background: var(--bad-soft);
    color: var(--bad);
    font-weight: 600;
  }
</style>
