<script lang="ts">
  import type { PlayState } from '#tutorials/contract';
  import { t } from '../i18n/index.ts';
  import { Button, CodeBlock, Notice, Rich } from '../ui/index.ts';

  interface Props {
    play: PlayState;
    url: string;
    onback: (actor: string) => Promise<void>;
  }

  const { play, url, onback }: Props = $props();
</script>

{#each play.aside as actor (actor)}
  <div class="row">
    <p class="grow"><Rich key="learn.own.playing" values={{ actor }} /></p>
    <Button size="small" onclick={() => onback(actor)}>{t('learn.own.bringBack')}</Button>
  </div>
{/each}
{#if play.stray}
  <Notice tone="warn"><Rich key="learn.own.stray" values={{ vhost: play.stray.vhost, home: play.vhost }} /></Notice>
{/if}
{#if play.aside.length > 0}<CodeBlock code={url} wrap />{/if}
