<script lang="ts">
  import type { BindingVerdict } from '#broker/contract';
  import { t } from '../../i18n/index.ts';
  import { Badge, Rich } from '../index.ts';
  import { bindingLabel } from '../topology/names.ts';
  import { sentencesOf } from './verdict-text.ts';

  interface Props {
    verdict: BindingVerdict;
    isNearestMiss: boolean;
  }

  const { verdict, isNearestMiss }: Props = $props();
  const { detail, matched } = $derived(verdict);
</script>

<li class="stack tight">
  <div class="row head">
    <strong
      class={matched ? 'good' : 'bad'}
      role="img"
      aria-label={t(matched ? 'inspector.why.matched' : 'inspector.why.missed')}
    >
      {matched ? '✓' : '✕'}
    </strong>
    <span class="grow"><span class="mono">{bindingLabel(verdict, detail.kind)}</span> → {verdict.destination}</span>
    {#if isNearestMiss}<Badge tone="warn">{t('inspector.why.nearest')}</Badge>{/if}
  </div>
  {#if detail.kind === 'topic'}
    <div class="row wrap words">
      {#each detail.words as word, index (index)}
        <span class={['word mono', word.matched ? 'good' : 'bad']}>
          <strong>{word.pattern === '' ? '""' : (word.pattern ?? '—')}</strong>
          <span>{word.words.length === 0 ? '—' : word.words.join('.') || '""'}</span>
        </span>
      {/each}
    </div>
  {/if}
  {#each sentencesOf(verdict) as { key, values }, index (index)}<p class="small muted">
      <Rich {key} {values} />
    </p>{/each}
</li>

<style>
  li {
    gap: 4px;
    padding: 9px 0;
    border-bottom: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  .head {
    align-items: baseline;
    gap: 6px;
  }
  .words {
    gap: 4px;
  }
  .word {
    display: flex;
    flex-direction: column;
    min-width: 34px;
    padding: 2px 7px;
    border-radius: 7px;
    background: var(--good-soft);
    text-align: center;
  }
  .word.bad {
    background: var(--bad-soft);
  }
  .word span {
    border-top: 1px solid color-mix(in srgb, currentcolor 25%, transparent);
  }
</style>
