<script lang="ts">
  import ListTree from '@lucide/svelte/icons/list-tree';
  import { t } from '../../i18n/index.ts';
  import { Button, IconButton } from '../index.ts';

  interface Props {
    id: number;
    isCompact?: boolean;
    onclick: () => void;
  }

  const { id, isCompact = false, onclick }: Props = $props();

  const shared = $derived({ icon: ListTree, label: t('flow.open', { number: id }), onclick });
</script>

{#if isCompact}<IconButton {...shared} />{:else}<Button size="small" {...shared}>{t('flow.button')}</Button>{/if}
