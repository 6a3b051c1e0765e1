<script lang="ts">
  import { api, resource } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import Facts from '../Facts.svelte';

  interface Props {
    vhost: string;
    queue: string;
  }

  const { vhost, queue }: Props = $props();

  const EVERY_MS = 1000;
  const MOST_NAMES = 20;

  const tracking = resource(() => api('GET /stream/:vhost/:queue/tracking', { vhost, queue }), EVERY_MS);
</script>

<!-- A stream that no stream client has used has nothing to show here. -->
{#each ['offsets', 'writers'] as const as kind (kind)}
  {const names = $derived(Object.entries(tracking.value?.[kind] ?? {}))}
  {#if names.length > 0}
    <section class="stack tight">
      <h3 class="eyebrow">{t(`streams.${kind}`)}</h3>
      <Facts facts={names.slice(-MOST_NAMES).map(([name, value]) => [name, String(value)])} />
      {#if names.length > MOST_NAMES}<p class="small muted">+{names.length - MOST_NAMES}</p>{/if}
    </section>
  {/if}
{/each}
