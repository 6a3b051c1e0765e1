<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { TakeawayCode, TakeawayConcern, TakeawayNote } from '#broker/contract';
  import { SvelteSet } from 'svelte/reactivity';
  import { api, download, resource, saveFile } from '../api/index.ts';
  import { formatList, t } from '../i18n/index.ts';
  import { Badge, Button, Checkbox, Notice, Rich } from '../ui/index.ts';

  interface Props {
    vhost: string;
  }

  const { vhost }: Props = $props();

  const NAMES_SHOWN = 6;
  const TONES = { refused: 'bad', advice: 'warn', note: 'neutral' } as const;
  const CLIENT_CODES = ['global-prefetch', 'small-frame-max', 'guest-login'] as const;

  const concerns = resource(() => api('GET /warren/takeaway/:vhost', { vhost }), 3000);
  const readiness = resource(() => api('GET /warren/readiness/:vhost', { vhost }), 3000);
  const clientConcerns = $derived(
    CLIENT_CODES.map((code) => ({
      code,
      names: (readiness.value?.items ?? []).filter((item) => item.code === code).map(({ subject }) => subject.name),
    })).filter(({ names }) => names.length > 0),
  );

  // A change that RabbitMQ insists on starts ticked, and one that is only advice does not.
  const toggled = new SvelteSet<TakeawayCode>();
  const isChosen = ({ code, severity }: TakeawayConcern): boolean => (severity === 'refused') !== toggled.has(code);
  const isRefused = $derived(concerns.value?.some((concern) => concern.severity === 'refused' && !isChosen(concern)));

  function shortList(names: string[]): string {
    const shown = formatList(names.slice(0, NAMES_SHOWN));
    return names.length > NAMES_SHOWN
      ? t('remote.takeaway.andMore', { names: shown, more: names.length - NAMES_SHOWN })
      : shown;
  }

  async function save(): Promise<void> {
    const changes = concerns.value?.filter(isChosen).map(({ code }) => code) ?? [];
    saveFile(
      `rabbitmq-${vhost === '/' ? 'default' : vhost}.zip`,
      await download('POST /warren/takeaway/:vhost', { vhost, body: { changes } }),
      'application/zip',
    );
  }
</script>

<section class="card stack" aria-label={t('remote.takeaway.title')}>
  <h2>{t('remote.takeaway.title')}</h2>
  <p class="muted"><Rich key="remote.takeaway.about" values={{ vhost }} /></p>
  {#if concerns.error}<Notice tone="bad">{concerns.error}</Notice>{/if}
  {#if concerns.value}
    {#if !concerns.value.some(({ severity }) => severity === 'refused')}<Notice tone="good">
        {t('remote.takeaway.clean')}
      </Notice>{/if}
    <ul class="plain-list">
      {#each concerns.value as concern (concern.code)}
        {const { code, severity } = $derived(concern)}
        <li class="stack tight">
          <p>
            <Badge tone={TONES[severity]}>{t(`remote.takeaway.severity.${severity}`)}</Badge>
            {t(`remote.takeaway.concern.${code}`)}
          </p>
          <p class="mono muted">{shortList(concern.names)}</p>
          {#if severity !== 'note'}
            <Checkbox
              label={t(`remote.takeaway.change.${code as Exclude<TakeawayCode, TakeawayNote>}`)}
              checked={isChosen(concern)}
              onchange={() => toggled.delete(code) || toggled.add(code)}
            />
          {/if}
        </li>
      {/each}
      {#each clientConcerns as { code, names } (code)}
        <li class="stack tight">
          <p><Badge tone="info">{t('remote.takeaway.severity.code')}</Badge> {t(`remote.takeaway.concern.${code}`)}</p>
          <p class="mono muted">{shortList(names)}</p>
        </li>
      {/each}
    </ul>
    {#if isRefused}<Notice tone="warn">{t('remote.takeaway.willRefuse')}</Notice>{/if}
    <div><Button variant="primary" icon={Download} onclick={save}>{t('remote.takeaway.download')}</Button></div>
    <p class="muted small"><Rich key="remote.takeaway.next" /></p>
  {/if}
</section>

<style>
  ul:empty {
    display: none;
  }
  li {
    padding: 10px 0;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
