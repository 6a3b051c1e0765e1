<script lang="ts">
  import type { Watch } from '#broker/contract';
  import { feed, href, session, urlOf } from '../api/index.ts';
  import { unwatch, watch } from '../api/watches.ts';
  import { t } from '../i18n/index.ts';
  import { attempt, Badge, Button, NameField, Rich, Select } from '../ui/index.ts';
  import { word } from './columns.ts';
  import { find, live } from './live-data.svelte.ts';
  import VhostForm from './vhosts/VhostForm.svelte';

  interface Props {
    vhost: string;
  }

  const { vhost }: Props = $props();

  const vhostState = $derived(feed.state?.vhost === vhost ? feed.state : undefined);
  const watches = $derived(vhostState?.controls.watches ?? []);
  const settings = live(async () => (session.isAdministrator ? find(urlOf('GET /vhosts/:vhost', { vhost })) : null));
  let kind = $state<Watch['kind']>('key');
  let value = $state('');
  let isEditing = $state(false);

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const isKnown = watches.some((known) => known.kind === kind && known.value === value);
    if (isKnown || (await attempt(() => watch(vhost, kind, value)))) value = '';
  }
</script>

<section class="card stack">
  <h2>{t('manage.tracing.recent')}</h2>
  <p><Rich key="manage.tracing.recentHelp" /></p>
  <div><Button variant="primary" href={href(['messages', vhost])}>{t('manage.tracing.open')}</Button></div>
</section>

<section class="card stack" aria-label={t('manage.tracing.inFull')}>
  <h2>{t('manage.tracing.inFull')}</h2>
  <p>{t('manage.tracing.inFullHelp')}</p>
  {#each watches as known (known.id)}
    <div class="row">
      <a class="break-anywhere" href={href(['messages', vhost], { [known.kind]: known.value })}>
        {t(`messages.watch.active.${known.kind}`, { value: known.value })}
      </a>
      <Button size="small" onclick={() => unwatch(vhost, known)}>{t('manage.tracing.stop')}</Button>
    </div>
  {/each}
  <form class="row wrap" onsubmit={add}>
    <Select
      label={t('manage.tracing.by')}
      options={[
        { value: 'key', label: t('build.routingKey') },
        { value: 'queue', label: word('queue') },
      ] as const}
      bind:value={kind}
    />
    <NameField
      label={kind === 'key' ? t('messages.keyPattern') : word('name')}
      required
      names={kind === 'key' ? ['#'] : (vhostState?.queues.keys() ?? [])}
      bind:value
    />
    <Button type="submit">{t('manage.tracing.add')}</Button>
  </form>
</section>

<section class="card stack" aria-label={word('firehose')}>
  <div class="row">
    <h2>{word('firehose')}</h2>
    {#if settings.value}
      {const isOn = $derived(settings.value.tracing)}
      <Badge tone={isOn ? 'warn' : 'neutral'}>{t(isOn ? 'manage.tracing.on' : 'manage.tracing.off')}</Badge>
    {/if}
  </div>
  <p>{t('manage.vhosts.firehoseHelp')}<br />{t('manage.tracing.firehoseHelp')}</p>
  {#if settings.value}
    <div><Button onclick={() => (isEditing = true)}>{t('manage.tracing.settings')}</Button></div>
    {#if isEditing}<VhostForm vhost={settings.value} onclose={() => (isEditing = false)} />{/if}
  {/if}
</section>

<style>
  form {
    align-items: end;
  }
</style>
