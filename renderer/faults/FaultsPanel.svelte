<script lang="ts">
  import type { Faults, VhostState } from '#broker/contract';
  import { api } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { attempt, Button, Checkbox, NumberField, Rich } from '../ui/index.ts';
  import ClientFaults from './ClientFaults.svelte';
  import RestartDialog from './RestartDialog.svelte';

  interface Props {
    vhostState: VhostState;
  }

  const { vhostState }: Props = $props();

  let nackNext = $state(3);
  let confirmDelayMs = $state(2000);
  let restartMode = $state<'clean' | 'crash'>();
  const vhost = $derived(vhostState.vhost);
  const faults = $derived(vhostState.controls.faults);

  async function set(change: Partial<Faults>): Promise<void> {
    await api('PATCH /warren/faults/:vhost', { vhost, body: change });
  }

  function submit(event: SubmitEvent, change: Partial<Faults>): void {
    event.preventDefault();
    void attempt(() => set(change));
  }
</script>

<div class="stack tight faults">
  <p class="small muted"><Rich key="faults.intro" values={{ vhost }} /></p>
  <div class="cards groups">
    <div class="stack tight" role="group" aria-label={t('faults.clients')}><ClientFaults {vhostState} /></div>
    <div class="stack tight" role="group" aria-label={t('faults.confirms')}>
      <form class="fault-control" onsubmit={(event) => submit(event, { nackNext })}>
        <NumberField label={t('faults.nackNext')} required max={1_000_000} bind:value={nackNext} />
        <Button type="submit">{t('faults.nack')}</Button>
      </form>
      <form class="fault-control" onsubmit={(event) => submit(event, { confirmDelayMs })}>
        <NumberField label={t('faults.delayMs')} required max={600_000} bind:value={confirmDelayMs} />
        <Button type="submit">{t('faults.delay')}</Button>
      </form>
      <p class="small muted">{t('faults.confirmsHelp')}</p>
    </div>
    <div class="stack tight" role="group" aria-label={t('faults.broker')}>
      <Checkbox
        label={t('faults.withhold')}
        checked={faults.withholdConfirms}
        onchange={(withholdConfirms: boolean) => set({ withholdConfirms })}
      />
      <Checkbox
        label={t('faults.memoryAlarm')}
        help={t('faults.memoryHelp')}
        checked={faults.memoryAlarm}
        onchange={(memoryAlarm: boolean) => set({ memoryAlarm })}
      />
      <div class="row wrap">
        <Button onclick={() => (restartMode = 'clean')}>{t('faults.restartClean')}</Button>
        <Button onclick={() => (restartMode = 'crash')}>{t('faults.restartCrash')}</Button>
      </div>
    </div>
  </div>
</div>

{#if restartMode}<RestartDialog {vhost} mode={restartMode} onclose={() => (restartMode = undefined)} />{/if}

<style>
  .faults {
    max-width: 920px;
    padding: 8px 14px;
  }
  .groups {
    --narrowest: 180px;
    gap: 12px 24px;
  }
  .groups :global(.fault-control) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 6px;
    align-items: end;
  }
</style>
