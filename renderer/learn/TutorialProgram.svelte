<script lang="ts">
  import type { LessonStatus } from '#tutorials/contract';
  import { t } from '../i18n/index.ts';
  import { Button, Notice, Rich } from '../ui/index.ts';

  interface Props {
    tutorial: NonNullable<LessonStatus['tutorial']>;
    onadopt: () => Promise<void>;
  }

  const { tutorial, onadopt }: Props = $props();
</script>

<Notice tone={tutorial.event === 'refused' ? 'warn' : 'info'}>
  <div class="stack tight">
    <p><Rich key={`learn.tutorial.${tutorial.event}`} values={{ queue: tutorial.queue }} /></p>
    {#if tutorial.event === 'refused'}<Button size="small" onclick={onadopt}>{t('learn.tutorial.adopt')}</Button>{/if}
  </div>
</Notice>
