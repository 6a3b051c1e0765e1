<script lang="ts">
  import type { ActorRequest, ActorStatus } from '#tutorials/contract';
  import type { Snippet } from 'svelte';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Badge, Button, Notice } from '../ui/index.ts';
  import { useEditor } from './editor.ts';
  import Figures from './Figures.svelte';

  interface Props {
    status: ActorStatus;
    /** The owner supplies the form with the actor's settings. */
    children: Snippet;
  }

  const { status, children }: Props = $props();
  const canvas = useCanvas();
  const editor = useEditor();

  const SETTLEMENTS = [
    { how: 'ack', requeue: false },
    { how: 'nack', requeue: true },
    { how: 'reject', requeue: false },
  ] as const;
  const MOST_HELD = 5;

  const { actor, state, counts } = $derived(status);
  const isConnected = $derived(!['stopped', 'killed', 'failed'].includes(state));

  function command(what: ActorRequest['command']): Promise<void> {
    return canvas.actors.command(actor.name, what);
  }
</script>

<div class="row">
  <Badge tone={state === 'running' ? 'good' : state === 'failed' ? 'bad' : 'neutral'}>
    {t(`live.states.${state}`)}
  </Badge>
  <span class="grow"></span>
  {#if isConnected}
    <Button size="small" title={t('inspector.actor.stopHelp')} onclick={() => editor.stopActor(actor.name)}>
      {t('inspector.actor.stop')}
    </Button>
    <Button
      size="small"
      variant="danger"
      title={t('inspector.actor.killHelp')}
      onclick={() => command({ type: 'kill' })}
    >
      {t('inspector.actor.kill')}
    </Button>
  {:else}
    <Button size="small" variant="primary" onclick={() => command({ type: 'start' })}>
      {t('inspector.actor.start')}
    </Button>
  {/if}
</div>
{#if status.error}<Notice tone="bad">
    {status.failure ? t(`inspector.failures.${status.failure.cause}`, status.failure) : status.error}
  </Notice>{/if}

{#if actor.kind === 'producer'}
  {@render children()}
  <Figures {counts} main={['sent', 'confirmed', 'returned']} />
{:else}
  {#if actor.ack === 'hand'}
    <section class="stack tight">
      <h3 class="eyebrow">{t('inspector.actor.inHand')}</h3>
      {#each status.held.slice(0, MOST_HELD) as { deliveryTag, preview, redelivered } (deliveryTag)}
        <div class="card stack tight held">
          <div class="row">
            <span class="mono grow truncate">{preview}</span>
            {#if redelivered}<Badge tone="warn">{t('messages.redelivered')}</Badge>{/if}
          </div>
          <div class="row">
            {#each SETTLEMENTS as { how, requeue } (how)}
              <Button
                size="small"
                title={t(`inspector.actor.${how}`)}
                onclick={() => command({ type: 'settle', how, deliveryTag, requeue })}
              >
                {t(`inspector.actor.settle.${how}`)}
              </Button>
            {/each}
          </div>
        </div>
      {:else}
        <p class="small muted">{t('inspector.actor.emptyHanded')}</p>
      {/each}
      {#if status.held.length > MOST_HELD}<p class="small muted">
          {t('inspector.actor.moreInHand', { shown: MOST_HELD })}
        </p>{/if}
    </section>
  {/if}
  {@render children()}
  <Figures {counts} main={['received', 'done', 'failed']} />
{/if}

<style>
  .held {
    padding: 8px;
  }
</style>
