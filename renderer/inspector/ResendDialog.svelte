<script lang="ts">
  import { isBase64, type MessageDetail, type RepublishRequest } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, feed, HttpError, LOCAL } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Dialog, FieldRows, NameField, Notice, TextField, toast, toRows, toTable } from '../ui/index.ts';
  import { knownProperties, toProperties } from '../ui/message/known-properties.ts';
  import { headerTable } from './header-table.ts';

  interface Props {
    vhost: string;
    message: MessageDetail;
    onsent: (id: number) => void;
    onclose: () => void;
  }

  const { vhost, message, onsent, onclose }: Props = $props();

  const { id, body, ...original } = untrack(() => message);
  const start = {
    exchange: original.exchange,
    routingKey: original.routingKey,
    data: body.data,
    headers: toRows(headerTable(original.headers)),
    properties: toRows(original.properties),
  };
  const form = $state(structuredClone(start));

  function isChanged(field: keyof typeof start): boolean {
    return JSON.stringify(form[field]) !== JSON.stringify(start[field]);
  }

  /** A missing exchange is a 404 too. */
  async function isStillThere(): Promise<boolean> {
    const [answer] = await Promise.allSettled([LOCAL.message(vhost, id)]);
    return answer.status === 'fulfilled' && answer.value.at === original.at;
  }

  /** What is untouched is left out, so that it keeps its exact bytes and types. */
  async function send(): Promise<void> {
    if (body.encoding === 'base64' && !isBase64(form.data)) throw new Error(t('inspector.body.notBase64'));
    const request: RepublishRequest = {
      at: original.at,
      exchange: form.exchange,
      routingKey: isChanged('routingKey') ? form.routingKey : undefined,
      headers: isChanged('headers') ? toTable(form.headers) : undefined,
      properties: isChanged('properties') ? toProperties(form.properties) : undefined,
      body: isChanged('data') ? { encoding: body.encoding, data: form.data } : undefined,
    };
    const sent = await api('POST /warren/messages/:vhost/:id/republish', { vhost, id, body: request }).catch(
      async (cause: unknown) => {
        const isGone = cause instanceof HttpError && cause.status === 404 && !(await isStillThere());
        throw isGone ? new Error(t('inspector.body.gone'), { cause }) : cause;
      },
    );
    toast(t(sent.routed ? 'build.publish.routed' : 'build.publish.unrouted'), { tone: sent.routed ? 'good' : 'warn' });
    if (sent.id !== null) onsent(sent.id);
  }
</script>

<Dialog title={t('inspector.resend')} width={580} submitLabel={t('build.publish.title')} onsubmit={send} {onclose}>
  <div class="columns">
    <NameField
      label={t('live.kinds.exchange')}
      placeholder={t('live.defaultExchange')}
      names={feed.state?.exchanges.keys() ?? []}
      bind:value={form.exchange}
    />
    <TextField label={t('build.routingKey')} mono bind:value={form.routingKey} />
  </div>
  {#if body.truncated}<Notice tone="warn">{t('inspector.body.cutForResend')}</Notice>{/if}
  <TextField
    label="{t('build.body')}{body.encoding === 'base64' ? ' (base64)' : ''}"
    mono
    rows={5}
    bind:value={form.data}
  />
  <FieldRows label={t('build.headers')} bind:rows={form.headers} />
  <FieldRows label={t('build.propertiesLabel')} known={knownProperties()} bind:rows={form.properties} />
</Dialog>
