<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { t } from '../i18n/index.ts';
  import { IconButton } from '../ui/index.ts';

  interface Props {
    /** What the row is, for a screen reader. */
    name: string;
    /** The row's own page, where no cell links to it. */
    href?: string;
    onedit?: () => void;
    ondelete?: () => unknown;
  }

  const { name, href, onedit, ondelete }: Props = $props();
</script>

<span>
  {#if onedit}<IconButton icon={Pencil} label={t('manage.editNamed', { name })} onclick={onedit} />{/if}
  {#if ondelete}<IconButton icon={Trash} label={t('manage.deleteNamed', { name })} onclick={ondelete} />{/if}
  {#if href}<IconButton icon={ChevronRight} label={t('manage.openNamed', { name })} {href} />{/if}
</span>

<style>
  span {
    display: inline-flex;
    margin-block: -4px;
    vertical-align: middle;
  }
</style>
