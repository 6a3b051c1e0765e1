<script lang="ts">
  import { api, resource } from '../api/index.ts';
  import { formatList, t } from '../i18n/index.ts';
  import RestartOutcome from '../ui/findings/RestartOutcome.svelte';
  import { Badge, Dialog, Notice, Rich } from '../ui/index.ts';

  interface Props {
    vhost: string;
    onclose: () => void;
  }

  const { vhost, onclose }: Props = $props();

  const MOST_NAMED = 10;
  const TONES = { refused: 'bad', plugin: 'warn', differs: 'info' } as const;

  const readiness = resource(() => api('GET /warren/readiness/:vhost', { vhost }), 2000);
  const groups = $derived.by(() => {
    const items = readiness.value?.items ?? [];
    return [...new Map(items.map(({ code, severity }) => [code, severity]))].map(([code, severity]) => ({
      code,
      severity,
      names: items.filter((item) => item.code === code).map(({ subject }) => subject.name),
    }));
  });
</script>

<Dialog title={t('coach.readiness.title')} width={600} {onclose}>
  {#if readiness.error}<Notice tone="bad">{readiness.error}</Notice>{/if}
  {#if readiness.value}
    <h3 class="eyebrow">{t('coach.readiness.rabbit')}</h3>
    {#each groups as { code, severity, names } (code)}
      <div>
        <p>
          <Badge tone={TONES[severity]}>{t(`coach.readiness.severity.${severity}`)}</Badge>
          <Rich key="coach.readiness.items.{code}" />
        </p>
        <p class="mono muted break-anywhere">
          {formatList(names.slice(0, MOST_NAMED))}
          {#if names.length > MOST_NAMED}{t('coach.more', { count: names.length - MOST_NAMED })}{/if}
        </p>
      </div>
    {:else}
      <p class="good">{t('coach.readiness.clear')}</p>
    {/each}
    <h3 class="eyebrow">{t('coach.readiness.restart')}</h3>
    <RestartOutcome preview={readiness.value.restart} />
  {/if}
</Dialog>
