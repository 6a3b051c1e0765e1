<script lang="ts">
  import { session } from '../api/index.ts';
  import { forgetEdits } from '../canvas/edits.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Checkbox, Dialog, toast } from '../ui/index.ts';
  import { proposeReset } from '../ui/plan/plan-api.ts';
  import { Planning } from '../ui/plan/planning.svelte.ts';
  import PlanView from '../ui/plan/PlanView.svelte';

  const choice = $state({ progress: false });
  let planning = $state.raw<Planning>();

  $effect(() => planning?.follow());

  async function ask(): Promise<void> {
    const proposal = proposeReset(choice);
    choice.progress = false;
    planning = new Planning(proposal, await proposal.plan());
  }

  async function reset(): Promise<void> {
    await planning?.apply();
    session.vhosts.forEach(forgetEdits);
    await session.refresh();
    session.vhost = session.status.endpoint.vhost;
    toast(t('settings.reset.done'), { tone: 'good' });
  }
</script>

<div class="row">
  <p class="grow small muted">{t('settings.reset.loses')}</p>
  <Button variant="danger" onclick={ask}>{t('settings.reset.open')}</Button>
</div>

{#if planning}
  <Dialog
    title={t('settings.reset.question')}
    description={t('settings.reset.loses')}
    submitLabel={t('settings.reset.submit')}
    width={540}
    danger
    onsubmit={reset}
    onclose={() => (planning = undefined)}
  >
    <PlanView {planning} />
    <Checkbox label={t('settings.reset.progress')} bind:checked={choice.progress} />
  </Dialog>
{/if}
