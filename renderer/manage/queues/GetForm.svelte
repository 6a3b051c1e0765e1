<script lang="ts">
  import { ACK_MODES, type ApiQueue, KEPT_BODY_BYTES, MOST_GOT_MESSAGES, type GotMessage } from '#broker/contract';
  import { api, href, reasonOf } from '../../api/index.ts';
  import { formatBytes, t } from '../../i18n/index.ts';
  import Facts from '../../ui/Facts.svelte';
  import { Badge, Button, confirm, Notice, NumberField, Select } from '../../ui/index.ts';
  import Body from '../../ui/message/Body.svelte';
  import Properties from '../../ui/message/Properties.svelte';
  import { exchangeLabel } from '../../ui/topology/names.ts';
  import { word } from '../columns.ts';
  import { changed } from '../live-data.svelte.ts';

  /** Takes messages with `basic.get`, as RabbitMQ's console does, and says first what that does to them. */
  interface Props {
    queue: ApiQueue;
    onbrowse: () => void;
  }

  const { queue, onbrowse }: Props = $props();

  let ackmode = $state<(typeof ACK_MODES)[number]>('ack_requeue_true');
  let count = $state(1);
  let got = $state.raw<{ messages: GotMessage[]; wereRemoved: boolean }>();
  let outcome = $state<string>();
  let failure = $state<string>();

  const removes = $derived(ackmode.endsWith('_false'));
  const isLimited = $derived(queue.type === 'quorum' && ackmode === 'reject_requeue_true');
  const effect = $derived(
    t(`manage.get.effect.${isLimited ? 'limited' : ackmode}`, { size: formatBytes(KEPT_BODY_BYTES) }),
  );

  async function get(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { vhost, name } = queue;
    const question = { title: t('manage.get.ask', { count, name }), body: effect, action: t('manage.get.remove') };
    const wereRemoved = removes;
    if (wereRemoved && !(await confirm(question))) return;
    outcome = failure = undefined;
    try {
      const body = { count, ackmode };
      const messages = await api('POST /warren/queues/:vhost/:queue/get', { vhost, queue: name, body });
      // What is on show may be the last copy of a removed message, so an empty answer does not replace it.
      if (messages.length > 0 || !got?.wereRemoved) got = { messages, wereRemoved };
      const summary = messages.length === 0 ? 'empty' : wereRemoved ? 'removed' : 'requeued';
      outcome = t(`manage.get.${summary}`, { count: messages.length });
      changed();
    } catch (error) {
      failure = reasonOf(error);
    }
  }
</script>

<div class="stack get">
  {#if queue.type === 'stream' || queue.exclusive}
    <p class="muted">{t(queue.exclusive ? 'manage.get.exclusive' : 'manage.get.stream')}</p>
    <div><Button onclick={onbrowse}>{t('manage.get.browse')}</Button></div>
  {:else}
    <form class="stack" onsubmit={get}>
      <div class="columns">
        <Select
          label={word('ackMode')}
          options={ACK_MODES.map((value) => ({ value, label: t(`manage.get.mode.${value}`) }))}
          bind:value={ackmode}
        />
        <NumberField label={t('messages.move.count')} required min={1} max={MOST_GOT_MESSAGES} bind:value={count} />
      </div>
      <Notice tone={removes || isLimited ? 'warn' : 'info'}>{effect}</Notice>
      <div class="row wrap">
        <Button type="submit" variant={removes ? 'danger' : 'primary'}>{t('manage.get.submit')}</Button>
        <Button onclick={onbrowse}>{t('manage.get.browse')}</Button>
        <span class="small" role="status">{outcome}</span>
      </div>
    </form>
  {/if}
  {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
  {#each got?.messages ?? [] as message, index (message)}
    {const title = $derived(t('manage.get.nth', { place: index + 1 }))}
    <article aria-label={title}>
      <div class="stack">
        <div class="row">
          <h2>{title}</h2>
          {#if message.redelivered}<Badge tone="warn">{t('messages.redelivered')}</Badge>{/if}
          {#if message.id !== null}
            <a class="small" href={href(['messages', queue.vhost], { message: message.id })}>
              {t('manage.get.follow')}
            </a>
          {/if}
        </div>
        <Facts
          facts={[
            [word('exchange'), exchangeLabel(message.exchange)],
            [t('build.routingKey'), message.routingKey],
          ]}
        />
        <Properties content={message} />
      </div>
      <div class="stack"><Body content={message} /></div>
    </article>
  {/each}
</div>

<style>
  .get {
    padding: 12px 14px;
  }
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2fr);
    gap: 24px;
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
</style>
