<script lang="ts">
  import { t } from '../../i18n/index.ts';
  import { Notice, Pager } from '../index.ts';
  import { countsText, fateText, messagesLost, PAGE_SIZE, worthShowing } from './loss-text.ts';
  import type { Planning } from './planning.svelte.ts';

  interface Props {
    planning: Planning;
    /** A form is wrong while a value is half typed, so its last plan stays, and its button says what is wrong. */
    isPatient?: boolean;
  }

  const { planning, isPatient = false }: Props = $props();

  let page = $state(0);

  const { plan, problem } = $derived(planning);
  const losses = $derived(worthShowing(plan?.losses ?? []));
  const lost = $derived(messagesLost(losses));
  const start = $derived(page * PAGE_SIZE < losses.length ? page * PAGE_SIZE : 0);
</script>

{#if problem && !isPatient}
  <Notice tone="bad">{problem}</Notice>
{:else if plan}
  {#if losses.length > 0}
    <section class="stack tight" aria-label={t('plan.title')}>
      {#if lost > 0}<p class="total">{t('plan.total', { count: lost })}</p>{/if}
      <ul class="plain-list">
        {#each losses.slice(start, start + PAGE_SIZE) as loss (loss.fate + loss.id)}
          <li><strong>{fateText(loss)}</strong> <span class="numeric">{countsText(loss)}</span></li>
        {/each}
      </ul>
      {#if losses.length > PAGE_SIZE}<Pager bind:page pageSize={PAGE_SIZE} total={losses.length} />{/if}
    </section>
  {/if}
  {#each plan.renamed as { from, to } (from)}<p class="small muted">{t('plan.renamed', { from, to })}</p>{/each}
{/if}

<style>
  section {
    flex: none;
    padding: 9px 11px;
    border-radius: var(--radius);
    background: var(--warn-soft);
    font-size: 12.5px;
  }
  ul {
    display: grid;
    gap: 3px;
  }
  strong {
    font-weight: 600;
  }
  .total {
    color: var(--warn);
    font-weight: 600;
  }
</style>
