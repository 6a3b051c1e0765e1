<script lang="ts">
  import type { DeadLetterGroup, DeadLetterGroups } from '#broker/contract';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { Badge } from '../index.ts';

  interface Props {
    found: DeadLetterGroups;
    /** Without one, all messages are chosen. */
    current: DeadLetterGroup | undefined;
    onchoose: (group: DeadLetterGroup | undefined) => void;
  }

  const { found, current, onchoose }: Props = $props();

  const REASONS = ['rejected', 'expired', 'maxlen', 'delivery_limit', 'failed', 'skipped'] as const;

  function reasonText(reason: string): string {
    const known = reason === '' ? 'none' : REASONS.find((one) => one === reason);
    return known ? t(`triage.reasons.${known}`) : reason;
  }
</script>

<ul class="plain-list" aria-label={t('triage.groups')}>
  {#each [undefined, ...found.groups] as group, index (index)}
    <li>
      <button type="button" aria-pressed={group === current} onclick={() => onchoose(group)}>
        <span class="row">
          {#if group}
            <Badge tone={group.reason === '' ? 'neutral' : 'bad'}>{reasonText(group.reason)}</Badge>
            <span class="grow truncate" title={group.origin}>
              {group.origin === '' ? t('triage.noOrigin') : t('triage.from', { origin: group.origin })}
            </span>
          {:else}<span class="grow">{t('triage.all')}</span>{/if}
          <strong class="numeric">{formatNumber(group?.count ?? found.total)}</strong>
        </span>
        {#if group?.error}<span class="small mono clamp" title="{group.errorHeader}: {group.error}">
            {group.error}
          </span>{/if}
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    min-height: 0;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
  }
  li + li {
    border-top: 1px solid var(--border);
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    width: 100%;
    padding: 8px 12px;
    border: 0;
    outline-offset: -2px;
    background: none;
    font-size: 13px;
    text-align: left;
  }
  button:hover {
    background: var(--page);
  }
  button[aria-pressed='true'] {
    background: var(--accent-soft);
    box-shadow: inset 3px 0 var(--accent);
  }
</style>
