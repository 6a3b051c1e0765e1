<script lang="ts">
  import { untrack } from 'svelte';
  import { amqpUrl } from '#broker/contract';
  import type { GlossaryTerm, Move, LessonStatus, StepView } from '#tutorials/contract';
  import { session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { attempt, Button, Notice, Rich } from '../ui/index.ts';
  import ControlForm from './ControlForm.svelte';
  import Goals from './Goals.svelte';
  import Measurements from './Measurements.svelte';
  import OwnProgram from './OwnProgram.svelte';
  import OwnProgramDialog from './OwnProgramDialog.svelte';
  import Prediction from './Prediction.svelte';
  import Prose from './Prose.svelte';
  import Spotlight from './Spotlight.svelte';
  import StepCalls from './StepCalls.svelte';
  import TutorialProgram from './TutorialProgram.svelte';

  interface Props {
    lesson: string;
    step: StepView;
    status: LessonStatus;
    glossary: readonly GlossaryTerm[];
    onmove: (move: Move) => Promise<void>;
  }

  const { lesson, step, status, glossary, onmove }: Props = $props();

  const url = $derived(amqpUrl(session.status.endpoint, { vhost: status.vhost }));
  const isMet = $derived(status.goals.every(({ met }) => met));
  const isLocked = $derived(status.activity === 'preparing' || status.activity === 'showing');
  const spotlit = $derived(step.spotlight.flatMap((name) => status.actors.filter(({ actor }) => actor.name === name)));
  const fieldValues = $state<Record<string, Record<string, string>>>({});
  let showsHint = $state(false);
  let choosesActor = $state(false);

  /** The canvas slowly plays what the broker did in an instant, and telling the ending first would spoil it. */
  const SUSPENSE_MS = 1400;
  let isTold = $state(untrack(() => isMet));
  $effect(() => {
    if (!isMet) isTold = false;
    const timer = setTimeout(() => (isTold = isMet), SUSPENSE_MS);
    return () => clearTimeout(timer);
  });

  const reset = (): Promise<void> => onmove({ type: 'reset' });

  function reveal(element: HTMLElement): void {
    element.scrollIntoView({ block: 'nearest' });
  }
</script>

<h2>{step.title}</h2>
<Prose text={step.body.replace('{url}', url)} {glossary} />

{#if step.prediction}
  <Prediction
    prediction={step.prediction}
    choice={status.prediction}
    revealed={isTold}
    onchoose={(choice: string[]) => onmove({ type: 'predict', choice })}
  />
{/if}

<section class="card stack" aria-labelledby="do-it" aria-busy={status.activity !== null}>
  <h3 id="do-it" class="eyebrow">{t('learn.doIt')}</h3>
  <Goals goals={step.goals} states={status.goals} onreset={reset} />
  <div class="controls">
    {#each step.controls as control (control.id)}
      <ControlForm
        {control}
        disabled={isLocked}
        pressed={status.pressed === control.id}
        entry={status.entries[control.id]}
        oninput={(values: Record<string, string>) => (fieldValues[control.id] = values)}
        onpress={(values: Record<string, string>) =>
          attempt(() => onmove({ type: 'press', control: control.id, values }))}
      />
    {/each}
  </div>
  {#if status.problem}<Notice tone="warn">
      <Rich key={`learn.problem.${status.problem.code}`} values={status.problem} />
    </Notice>{/if}
  {#if status.reply?.ok}
    <Notice tone="good">{t('learn.accepted')}</Notice>
  {:else if status.reply}
    <div {@attach reveal}>
      <Notice tone="warn">{t('learn.refused')} <span class="mono">{status.reply.text}</span></Notice>
    </div>
  {/if}
  {#if status.tutorial}<div {@attach reveal}>
      <TutorialProgram tutorial={status.tutorial} onadopt={() => onmove({ type: 'adopt' })} />
    </div>{/if}
  <OwnProgram {step} {status} {url} onback={(actor: string) => onmove({ type: 'aside', actor, aside: false })} />
  <div class="row wrap help">
    <Button size="small" variant="ghost" aria-expanded={showsHint} onclick={() => (showsHint = !showsHint)}>
      {t('learn.hint')}
    </Button>
    <Button
      size="small"
      variant="ghost"
      title={t('learn.showMeHelp')}
      disabled={isLocked}
      onclick={() => onmove({ type: 'show' })}
    >
      {t('learn.showMe')}
    </Button>
    {#if status.actors.length > 0 && !step.program}
      <Button size="small" variant="ghost" disabled={isLocked} onclick={() => (choosesActor = true)}>
        {t('learn.useMyCode')}
      </Button>
    {/if}
  </div>
  {#if showsHint}<div {@attach reveal}><Notice tone="info"><Prose text={step.hint} inline /></Notice></div>{/if}
</section>
{#if step.program && !isMet}<p class="small muted"><Rich key="editor.elsewhere" values={{ url }} /></p>{/if}

{#if status.charts.some(({ series }) => series.some(({ points }) => points.length > 0))}
  <div {@attach reveal}><Measurements charts={status.charts} names={step.series} /></div>
{/if}
{#if spotlit.length > 0}<Spotlight actors={spotlit} />{/if}

<div role="status">
  {#if isTold}
    <section class="card stack tight outcome" aria-labelledby="outcome" {@attach reveal}>
      <h3 id="outcome" class="eyebrow">{t('learn.outcome')}</h3>
      <Prose text={step.outcome} {glossary} />
      {#if status.shown.includes(step.id)}<p class="small muted">{t('learn.onlyShown')}</p>{/if}
    </section>
  {/if}
</div>

{#if step.controls.length > 0}<StepCalls {lesson} {step} {status} values={fieldValues} />{/if}

{#if choosesActor}
  <OwnProgramDialog
    {status}
    onchoose={(actor: string) => onmove({ type: 'aside', actor, aside: true })}
    onclose={() => (choosesActor = false)}
  />
{/if}

<style>
  .card {
    gap: 9px;
    padding: 11px 12px;
    box-shadow: none;
  }
  .controls {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .controls:not(:has(:global(*))) {
    display: none;
  }
  .help {
    gap: 0;
    margin: -2px -8px -5px;
  }
  .outcome {
    gap: 4px;
    scroll-margin-bottom: 12px;
    border-color: transparent;
    background: var(--good-soft);
  }
  .outcome h3 {
    color: var(--good);
  }
</style>
