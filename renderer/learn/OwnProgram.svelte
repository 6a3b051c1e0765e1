<script lang="ts">
  import type { LessonStatus, StepView } from '#tutorials/contract';
  import { t } from '../i18n/index.ts';
  import { Button, CodeBlock, Notice, Rich } from '../ui/index.ts';
  import OwnProgramPlan from './OwnProgramPlan.svelte';

  interface Props {
    step: StepView;
    status: LessonStatus;
    url: string;
    onback: (actor: string) => Promise<void>;
  }

  const { step, status, url, onback }: Props = $props();
</script>

{#if status.stray}
  <Notice tone="warn"><Rich key="learn.own.stray" values={{ vhost: status.stray.vhost, home: status.vhost }} /></Notice>
{/if}
{#if status.aside.length > 0}<CodeBlock code={url} wrap />{/if}
{#each status.aside as actor (actor)}
  <div class="row">
    <p class="grow"><Rich key="learn.own.playing" values={{ actor }} /></p>
    <Button size="small" onclick={() => onback(actor)}>{t('learn.own.bringBack')}</Button>
  </div>
  <OwnProgramPlan {step} {status} {actor} />
{/each}
