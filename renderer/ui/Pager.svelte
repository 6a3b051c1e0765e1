<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { formatNumber, t } from '../i18n/index.ts';
  import Button from './Button.svelte';

  interface Props {
    /** Pages are counted from 0. */
    page: number;
    pageSize: number;
    total: number;
  }

  let { page = $bindable(), pageSize, total }: Props = $props();
  const end = $derived(Math.min(total, (page + 1) * pageSize));
</script>

{#if total > pageSize || page > 0}
  <div class="row">
    <span class="grow small muted numeric">
      {t('ui.range', {
        from: formatNumber(Math.min(end, page * pageSize + 1)),
        to: formatNumber(end),
        total: formatNumber(total),
      })}
    </span>
    <Button size="small" icon={ChevronLeft} label={t('ui.previousPage')} disabled={page === 0} onclick={() => page--} />
    <Button size="small" icon={ChevronRight} label={t('ui.nextPage')} disabled={end >= total} onclick={() => page++} />
  </div>
{/if}
