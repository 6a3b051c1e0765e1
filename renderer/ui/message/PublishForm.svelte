<script lang="ts" module>
  import { api, reasonOf } from '../../api/index.ts';
  import { NameField, type FieldRow } from '../index.ts';

  /** The form outlives its tab, so that the user can look at the timeline and come back to send again. */
  const form = $state({
    exchange: '',
    routingKey: '',
    body: 'Hello',
    isBase64: false,
    headers: [] as FieldRow[],
    properties: [] as FieldRow[],
  });
</script>

<script lang="ts">
  import { exchangeAlias, isBase64, type VhostState } from '#broker/contract';
  import Send from '@lucide/svelte/icons/send-horizontal';
  import { t } from '../../i18n/index.ts';
  import { Button, Checkbox, FieldRows, TextField, toTable } from '../index.ts';
  import { knownProperties, toProperties } from './known-properties.ts';

  interface Props {
    vhost: string;
    /** The fields suggest its names. */
    vhostState?: VhostState;
    /** The form has no field for what is fixed here. */
    to?: { exchange: string; routingKey?: string };
  }

  const { vhost, vhostState, to }: Props = $props();

  const exchange = $derived(to?.exchange ?? form.exchange);
  let outcome = $state<{ tone: string; text: string }>();

  async function publish(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      if (form.isBase64 && !isBase64(form.body)) throw new Error(t('inspector.body.notBase64'));
      const headers = toTable(form.headers);
      const { routed } = await api('POST /warren/exchanges/:vhost/:exchange/publish', {
        vhost,
        exchange: exchangeAlias(exchange),
        body: {
          routing_key: to?.routingKey ?? form.routingKey,
          payload: form.body,
          payload_encoding: form.isBase64 ? 'base64' : 'string',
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
    {#if to?.routingKey === undefined}<div class="columns">
        {#if !to}<NameField
            label={t('live.kinds.exchange')}
            placeholder={t('live.defaultExchange')}
            names={vhostState?.exchanges.keys() ?? []}
            bind:value={form.exchange}
          />{/if}
        <NameField
          label={t('build.routingKey')}
          names={exchange === '' && vhostState ? vhostState.queues.keys() : []}
          bind:value={form.routingKey}
        />
      </div>{:else}<p class="small muted">{t('build.publish.toQueue')}</p>{/if}
    <TextField label={t('build.body')} mono rows={2} bind:value={form.body} />
    <div class="row wrap">
      <Button type="submit" variant="primary" icon={Send}>{t('build.publish.title')}</Button>
      <Checkbox label={t('build.publish.base64')} bind:checked={form.isBase64} />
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
