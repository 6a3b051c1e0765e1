<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../i18n/index.ts';
  import { attempt, Button } from '../ui/index.ts';

  interface Props {
    isChanged: boolean;
    onapply: () => Promise<unknown>;
    ondiscard: () => void;
    children: Snippet;
    more: Snippet;
  }

  const { isChanged, onapply, ondiscard, children, more }: Props = $props();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void attempt(onapply);
  }
</script>

<form class="stack" onsubmit={submit}>
  {@render children()}
  <details>
    <summary>{t('build.more')}</summary>
    <div class="stack">{@render more()}</div>
  </details>
  {#if isChanged}
    <div class="row apply">
      <span class="grow small muted">{t('build.unapplied')}</span>
      <Button onclick={ondiscard}>{t('build.discard')}</Button>
      <Button type="submit" variant="primary">{t('build.apply')}</Button>
    </div>
  {/if}
</form>

<style>
  summary {
    color: var(--accent);
    font-size: 12.5px;
    cursor: pointer;
  }
  details[open] summary {
    margin-bottom: 10px;
  }
  .apply {
    position: sticky;
    bottom: -14px;
    padding: 8px 0;
    background: var(--surface);
  }
</style>
