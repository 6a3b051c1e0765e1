<script lang="ts">
  import type { LessonStatus, StepView } from '#tutorials/contract';
  import { api, resource } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import ClientSelect from '../ui/code/ClientSelect.svelte';
  import { CodeBlock, Notice, Rich } from '../ui/index.ts';

  interface Props {
    lesson: string;
    step: StepView;
    status: LessonStatus;
    /** Holds what is in each control's fields. */
    values: Record<string, Record<string, string>>;
  }

  const { lesson, step, status, values }: Props = $props();

  const GRAMMARS = {
    amqplib: 'javascript',
    pika: 'python',
    java: 'java',
    spring: 'java',
    'java-amqp10': 'java',
    'python-amqp10': 'python',
  } as const;

  // The calls depend on the actors' settings and message numbers, and hold still while a control is at work.
  let basis = $state('');
  $effect(() => {
    if (status.activity !== null) return;
    basis = JSON.stringify(
      status.actors.map(({ actor, counts }) => [
        actor,
        'ratePerSecond' in actor && actor.ratePerSecond === 0 && counts.sent,
      ]),
    );
  });

  const calls = resource(async () => {
    const body = { client: preferences.client, values: $state.snapshot(values) };
    return basis === '' ? undefined : api('POST /warren/lessons/:id/calls', { id: lesson, body });
  });
  const shown = $derived(calls.value?.step === step.id ? calls.value : undefined);
  // The calls of another protocol are in JavaScript, whichever client is chosen.
  const parts = $derived(Object.values(shown?.controls ?? {}).flatMap((each) => each.filter((part) => 'code' in part)));
  const isAllSpoken = $derived(parts.length > 0 && parts.every(({ language }) => language));
</script>

<section class="stack tight" aria-labelledby="step-calls">
  <div class="row">
    <h3 id="step-calls" class="eyebrow grow">{t('learn.calls.title')}</h3>
    {#if !isAllSpoken}<ClientSelect />{/if}
  </div>
  {#if calls.error}
    <Notice tone="warn">{calls.error}</Notice>
  {:else if shown}
    {#each step.controls as { id, label } (id)}
      <h4 class="small">{label}</h4>
      {#each shown.controls[id] ?? [] as part, index (index)}
        {#if 'event' in part}
          <p class="small muted"><Rich key={`learn.calls.${part.event}`} values={{ actor: part.actors.join() }} /></p>
        {:else}
          {#if part.actors.length > 0}
            <p class="small muted"><Rich key="learn.calls.by" values={{ actors: part.actors.join(', ') }} /></p>
          {/if}
          <CodeBlock
            code={part.code}
            language={part.language ?? GRAMMARS[shown.client]}
            label={t('learn.calls.of', { label })}
            wrap={(part.language ?? GRAMMARS[shown.client]) !== 'java'}
            copies={false}
          />
        {/if}
      {:else}
        <p class="small muted">{t('learn.calls.none')}</p>
      {/each}
    {/each}
  {/if}
</section>

<style>
  h4 {
    margin: 4px 0 0;
    font-weight: 560;
  }
</style>
