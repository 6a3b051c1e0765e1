<script lang="ts">
  import { type MessageDetail, type RepublishRequest } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, feed, HttpError, LOCAL } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Dialog, NameField, Notice, TextField, toast } from '../ui/index.ts';
  import { editsOf, formOf } from '../ui/message/message-form.ts';
  import MessageFields from '../ui/message/MessageFields.svelte';

  interface Props {
    vhost: string;
    message: MessageDetail;
    onsent: (id: number) => void;
    onclose: () => void;
  }

  const { vhost, message, onsent, onclose }: Props = $props();

  const original = untrack(() => message);
  const { id, body } = original;
  let { exchange, routingKey } = $state({ exchange: original.exchange, routingKey: original.routingKey });
  let form = $state(formOf(original));

  /** A missing exchange is a 404 too. */
  async function isStillThere(): Promise<boolean> {
    const [answer] = await Promise.allSettled([LOCAL.message(vhost, id)]);
    return answer.status === 'fulfilled' && answer.value.at === original.at;
  }

  async function send(): Promise<void> {
    const request: RepublishRequest = {
      at: original.at,
      exchange,
      routingKey: routingKey === original.routingKey ? undefined : routingKey,
      ...editsOf(form, original),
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
      bind:value={exchange}
    />
    <TextField label={t('build.routingKey')} mono bind:value={routingKey} />
  </div>
  {#if body.truncated}<Notice tone="warn">{t('inspector.body.cutForResend')}</Notice>{/if}
  <MessageFields encoding={body.encoding} bind:form />
</Dialog>
