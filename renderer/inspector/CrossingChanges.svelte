<script lang="ts">
  import type { Crossing, CrossingChange } from '#broker/contract';
  import { formatNumber, t } from '../i18n/index.ts';
  import { Rich } from '../ui/index.ts';

  const { changes = [], omittedChanges = 0 }: Crossing = $props();

  const isRenamed = ({ becomes, value, newValue }: CrossingChange): boolean => becomes !== null && value === newValue;
  const named = (field: string, value: string | undefined): string =>
    value === undefined ? field : `${field}: ${value}`;

  const dropped = $derived(changes.filter(({ becomes }) => becomes === null));
  const altered = $derived(changes.filter((change) => change.becomes !== null && !isRenamed(change)));
  const renamed = $derived(changes.filter(isRenamed));
</script>

{#snippet list(items: CrossingChange[])}
  <ul class="plain-list">
    {#each items as { field, value, becomes, newValue }, index (index)}
      <li class={{ dropped: becomes === null }}>
        <Rich
          key={becomes === null ? 'inspector.crossing.dropped' : 'inspector.crossing.became'}
          values={{ from: named(field, value), to: named(becomes ?? '', newValue) }}
        />
      </li>
    {/each}
  </ul>
{/snippet}

{#if changes.length + omittedChanges > 0}
  <div class="changes small" role="group" aria-label={t('inspector.crossing.title')}>
    {@render list([...dropped, ...altered])}
    {#if renamed.length > 0}
      <details>
        <summary class="muted">{t('inspector.crossing.renamed', { fields: formatNumber(renamed.length) })}</summary>
        {@render list(renamed)}
      </details>
    {/if}
    {#if omittedChanges > 0}
      <p class="muted">{t('inspector.crossing.omitted', { changes: formatNumber(omittedChanges) })}</p>
    {/if}
  </div>
{/if}

<style>
  .changes {
    margin-top: 6px;
    padding: 0 8px;
    border: 1px solid var(--border);
    border-radius: 6px;
  }
  li,
  summary {
    padding: 4px 0;
  }
  li + li,
  details li,
  ul:not(:empty) + details {
    border-top: 1px solid var(--border);
  }
  summary {
    cursor: pointer;
  }
  .dropped {
    color: var(--warn);
  }
</style>
