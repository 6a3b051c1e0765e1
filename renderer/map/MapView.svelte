<script lang="ts">
  import { type MapFocus, mermaidOf } from '#broker/contract';
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Download from '@lucide/svelte/icons/download';
  import Eraser from '@lucide/svelte/icons/eraser';
  import Network from '@lucide/svelte/icons/network';
  import X from '@lucide/svelte/icons/x';
  import { api, resource, saveFile, type Source } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Badge, Button, confirm, EmptyState, IconButton, Menu, Notice, Tabs } from '../ui/index.ts';
  import { serviceName } from './cards.ts';
  import MapPicture from './MapPicture.svelte';
  import MapTimes from './MapTimes.svelte';
  import { svgFile } from './svg-file.ts';

  interface Props {
    vhost: string;
    source: Source;
    focus: MapFocus;
    /** Without a focus, the canvas comes back. */
    onfocus: (focus: MapFocus | undefined) => void;
  }

  const { vhost, source, focus, onfocus }: Props = $props();

  const VIEWS = ['map', 'times'] as const;
  const EVERY_MS = 2000;

  let view = $state<(typeof VIEWS)[number]>('map');
  let picture = $state<SVGSVGElement>();

  const answer = resource(async () => {
    const asked = focus;
    return { asked, map: await source.map(vhost, asked) };
  }, EVERY_MS);
  /** A focus that was refused must not be shown with the picture of an earlier one. */
  const shown = $derived(answer.error && answer.value?.asked !== focus ? undefined : answer.value);
  const map = $derived(shown?.map);
  const wanted = $derived(shown?.asked.service);
  const centre = $derived(map?.services.find(({ id, name }) => id === wanted || name === wanted));
  const isFocused = $derived(focus.service !== undefined || focus.flow !== undefined);
  const focusName = $derived(
    focus.flow === undefined ? (centre ? serviceName(centre) : focus.service) : t('flow.open', { number: focus.flow }),
  );
  const fileName = $derived(`${vhost === '/' ? 'warren' : vhost}-map`);
  const exports = $derived([
    ...(picture
      ? [{ label: 'SVG', run: () => picture && saveFile(`${fileName}.svg`, svgFile(picture), 'image/svg+xml') }]
      : []),
    { label: 'Mermaid', run: () => map && saveFile(`${fileName}.mmd`, mermaidOf(map), 'text/plain') },
  ]);

  async function forget(): Promise<void> {
    const question = { title: t('map.forget.button'), body: t('map.forget.body'), action: t('map.forget.action') };
    if (!(await confirm(question))) return;
    await api('DELETE /warren/map/:vhost', { vhost });
    onfocus({});
  }
</script>

<!-- The button that opened the map has gone with the canvas, so the keyboard starts here. -->
<section aria-label={t('map.title')} tabindex="-1" {@attach (section) => section.focus()}>
  <Tabs label={t('map.title')} tabs={VIEWS.map((id) => ({ id, label: t(`map.views.${id}`) }))} bind:value={view}>
    {#snippet actions()}
      {#if isFocused}
        <Button size="small" icon={X} aria-pressed="true" title={t('map.showAll')} onclick={() => onfocus({})}>
          <span class="truncate focus">{focusName}</span>
        </Button>
      {/if}
      {#if map?.services.length}<Menu label={t('map.export')} size="small" icon={Download} items={exports} />{/if}
      {#if source.can.control}<IconButton icon={Eraser} label={t('map.forget.button')} onclick={forget} />{/if}
      <Button size="small" icon={ArrowLeft} onclick={() => onfocus(undefined)}>{t('map.back')}</Button>
    {/snippet}
    {#if map?.services.length === 0}
      <div class="blank">
        <EmptyState
          icon={Network}
          title={t('map.empty.title')}
          body={t(source.can.trace ? 'map.empty.body' : 'map.empty.remote')}
        />
      </div>
    {:else if map && view === 'map'}
      <MapPicture
        {map}
        centre={centre?.id}
        bind:picture
        onchoose={(id) => onfocus(id === centre?.id ? {} : { service: id })}
      />
    {:else if map}
      <MapTimes {map} />
    {/if}
  </Tabs>
  {#if answer.error}<Notice tone="warn">{answer.error}</Notice>{/if}
  <footer class="row wrap small muted">
    <span class="grow">{t(view === 'map' ? 'map.legend' : 'map.timesHelp')}</span>
    {#each map?.incomplete ?? [] as gap (gap)}<Badge tone="info">{t(`map.gaps.${gap}`)}</Badge>{/each}
    {#if !source.can.trace}<Badge tone="info">{t('map.firehose')}</Badge>{/if}
  </footer>
</section>

<style>
  section {
    --tabs-inset: 12px;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: none;
    background: var(--surface);
  }
  section :global(.tab-panel) {
    flex-basis: 0;
  }
  .focus {
    max-width: 260px;
  }
  .blank {
    display: flex;
    height: 100%;
  }
  footer {
    padding: 5px 12px;
    border-top: 1px solid var(--border);
  }
</style>
