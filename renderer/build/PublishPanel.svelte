<script lang="ts" module>
  import { api, reasonOf } from '../api/index.ts';
  import { NameField, type FieldRow } from '../ui/index.ts';

  /** The form outlives its tab, so that the user can look at the timeline and come back to send again. */
  const form = $state({
    exchange: '',
    routingKey: '',
    body: 'Hello',
    headers: [] as FieldRow[],
    properties: [] as FieldRow[],
  });
</script>

<script lang="ts">
  import { exchangeAlias, type VhostState } from '#broker/contract';
  import Send from '@lucide/svelte/icons/send-horizontal';
  import { t } from '../i18n/index.ts';
  import { Button, FieldRows, TextField, toTable } from '../ui/index.ts';
  import { knownProperties, toProperties } from '../ui/message/known-properties.ts';

  interface Props {
    vhostState: VhostState;
  }

  const { vhostState }: Props = $props();

  let outcome = $state<{ tone: string; text: string }>();

  async function publish(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      const headers = toTable(form.headers);
      const { routed } = await api('POST /exchanges/:vhost/:exchange/publish', {
        vhost: vhostState.vhost,
        exchange: exchangeAlias(form.exchange),
        body: {
          routing_key: form.routingKey,
          payload: form.body,
          payload_encoding: 'string',
          properties: { ...toProperties(form.properties), ...(Object.keys(headers).length > 0 && { headers }) },
        },
      });
      outcome = { tone: routed ? 'good' : 'warn', text: t(routed ? 'build.publish.routed' : 'build.publish.unrouted') };
    } catch (error) {
      outcome = { tone: 'bad', text: reasonOf(error) };
    }
  }
</script>

<form onsubmit={publish}>
  <div class="stack">
    <div class="columns">
      <NameField
        label={t('live.kinds.exchange')}
        placeholder={t('live.defaultExchange')}
        names={vhostState.exchanges.keys()}
        bind:value={form.exchange}
      />
      <NameField
        label={t('build.routingKey')}
        names={form.exchange === '' ? vhostState.queues.keys() : []}
        bind:value={form.routingKey}
      />
    </div>
    <TextField label={t('build.body')} mono rows={2} bind:value={form.body} />
    <div class="row">
      <Button type="submit" variant="primary" icon={Send}>{t('build.publish.title')}</Button>
      <span class={['small', outcome?.tone]} role="status">{outcome?.text}</span>
    </div>
  </div>
  <div class="stack">
    <FieldRows label={t('build.headers')} bind:rows={form.headers} />
    <FieldRows label={t('build.propertiesLabel')} known={knownProperties()} bind:rows={form.properties} />
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(260px, 1fr));
    gap: 12px 24px;
    padding: 12px 14px;
  }
</style>
