<script lang="ts">
  import type { HostSettings } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, reasonOf, session } from '../api/index.ts';
  import { formatList, t } from '../i18n/index.ts';
  import { Button, Notice, NumberField, toast } from '../ui/index.ts';

  interface Props {
    settings: HostSettings;
  }

  const { settings }: Props = $props();

  const names = $derived((['amqp', 'amqps', 'http'] as const).filter((name) => settings.ports[name] !== 0));
  const draft = $state(
    untrack(() => ({ amqp: settings.ports.amqp, amqps: settings.ports.amqps, http: settings.ports.http })),
  );
  const edited = $derived(names.filter((name) => draft[name] !== settings.ports[name]));
  const fixed = $derived(edited.filter((name) => settings.fixed.includes(name)));
  let failure = $state<string>();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      const { studioUrl } = await api('PUT /warren/settings/ports', { body: draft });
      if (studioUrl) {
        location.assign(studioUrl);
        return;
      }
      toast(t('settings.ports.changed'), { tone: 'good' });
      await session.refresh();
    } catch (error) {
      failure = reasonOf(error);
    }
  }
</script>

<form class="row" onsubmit={submit}>
  <div class="columns grow">
    {#each names as name (name)}
      <NumberField label={t(`settings.ports.${name}`)} min="1" max="65535" required bind:value={draft[name]} />
    {/each}
  </div>
  <Button type="submit" variant="primary" disabled={edited.length === 0}>{t('settings.ports.apply')}</Button>
</form>
{#if edited.includes('http')}<p class="small muted">{t('settings.ports.moves')}</p>{/if}
{#if fixed.length > 0}
  <p class="small warn">
    {t('settings.ports.fixed', { names: formatList(fixed.map((name) => t(`settings.ports.${name}`))) })}
  </p>
{/if}
{#if failure}<Notice tone="bad">{failure}</Notice>{/if}

<style>
  form {
    align-items: end;
  }
</style>
