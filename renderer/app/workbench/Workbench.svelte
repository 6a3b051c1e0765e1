<script lang="ts">
  import CircleSlash from '@lucide/svelte/icons/circle-slash';
  import { untrack } from 'svelte';
  import { LOCAL, session, feed as shellFeed, type Source } from '../../api/index.ts';
  import { credentials } from '../../api/credentials.svelte.ts';
  import { Feed } from '../../api/feed.svelte.ts';
  import { CanvasState, type Target } from '../../canvas/state.svelte.ts';
  import { t } from '../../i18n/index.ts';
  import { EmptyState } from '../../ui/index.ts';
  import type { DrawerOptions } from './drawer-options.ts';
  import WorkbenchView from './WorkbenchView.svelte';

  /** The canvas, the inspector and the drawer of one vhost. It fills its box. */
  interface Props {
    vhost: string;
    source?: Source;
    /** The canvas selects this, as when a link names an object. */
    target?: Target;
    /** This is called once the canvas is following the vhost. */
    onready?: () => void;
    drawer?: DrawerOptions;
  }

  const { vhost, source = LOCAL, target, onready, drawer }: Props = $props();

  const sourceFeed = new Feed();
  const feed = $derived(source.feedUrl ? sourceFeed : shellFeed);
  const name = $derived(vhost);
  const isFollowing = $derived(feed.state?.vhost === name);
  const canvas = $derived(isFollowing ? new CanvasState(name, feed, source) : undefined);
  const isReady = $derived(canvas?.animator.state !== undefined);

  $effect(() => {
    if (source.feedUrl) return sourceFeed.open(source.feedUrl(name), credentials.token ?? '');
    return session.borrow(name);
  });

  $effect(() => {
    if (isReady) untrack(() => onready?.());
  });

  $effect(() => {
    if (isReady && target) untrack(() => canvas?.show(target));
  });
</script>

{#if canvas}
  {#key canvas}<WorkbenchView {canvas} {drawer} />{/key}
{:else if feed.status === 'missing' || feed.status === 'forbidden'}
  <div class="page">
    <EmptyState
      icon={CircleSlash}
      title={t(`live.unavailable.${feed.status}`, { vhost })}
      body={t('live.unavailable.next')}
    />
  </div>
{/if}
