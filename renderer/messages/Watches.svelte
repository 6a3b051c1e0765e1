<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { feed } from '../api/index.ts';
  import { unwatch, watch } from '../api/watches.ts';
  import { t } from '../i18n/index.ts';
  import { Button } from '../ui/index.ts';

  /** What is traced in full, and an offer to add whatever the list is filtered by. */
  interface Props {
    vhost: string;
    key: string;
    queue: string;
  }

  const { vhost, key, queue }: Props = $props();

  const watches = $derived(feed.state?.controls.watches ?? []);
  const isNew = (kind: string, value: string): boolean =>
    !watches.some((known) => known.kind === kind && known.value === value);
  const filters = $derived({ key, queue });
  const offers = $derived((['key', 'queue'] as const).filter((kind) => filters[kind] && isNew(kind, filters[kind])));
</script>

{#each watches as known (known.id)}
  <Button size="small" aria-pressed="true" title={t('messages.watch.stop')} onclick={() => unwatch(vhost, known)}>
    <span class="truncate">{t(`messages.watch.active.${known.kind}`, { value: known.value })}</span><X
      size={12}
      aria-hidden="true"
    />
  </Button>
{/each}
{#each offers as kind (kind)}
  <Button size="small" title={t('messages.watch.help')} onclick={() => watch(vhost, kind, filters[kind])}>
    <span class="truncate">{t(`messages.watch.offer.${kind}`, { value: filters[kind] })}</span>
  </Button>
{/each}
