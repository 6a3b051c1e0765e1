<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Upload from '@lucide/svelte/icons/upload';
  import { rabbitJson, type ImportReport } from '#broker/contract';
  import { api, pickFile, readText, reasonOf, saveFile } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button, Dialog, Notice, toast } from '../../ui/index.ts';
  import { changed } from '../live-data.svelte.ts';
  import VhostSelect from '../VhostSelect.svelte';
  import { harmsMore } from './harm.ts';
  import ImportSummary from './ImportSummary.svelte';

  interface Pending {
    name: string;
    definitions: Blob;
    report: ImportReport;
    /** Under traffic no count holds still, so once the preview has been overtaken, it says so and covers what follows. */
    isGrowing?: boolean;
  }

  let exportFrom = $state('');
  let importInto = $state('');
  let failure = $state<string>();
  let pending = $state.raw<Pending>();

  function send(body: Blob, query: { preview: boolean }): Promise<ImportReport> {
    return importInto === ''
      ? api('POST /warren/definitions', { body, query })
      : api('POST /warren/definitions/:vhost', { vhost: importInto, body, query });
  }

  async function download(): Promise<void> {
    const definitions = await (exportFrom === ''
      ? api('GET /definitions')
      : api('GET /definitions/:vhost', { vhost: exportFrom }));
    saveFile(`warren-definitions${exportFrom && `-${exportFrom}`}.json`, rabbitJson(definitions, 2));
  }

  async function preview(): Promise<void> {
    const file = await pickFile('.json,application/json');
    if (!file) return;
    failure = undefined;
    try {
      // The host reads the text, since it can say on which line a mistake is.
      const definitions = new Blob([await readText(file)]);
      pending = { name: file.name, definitions, report: await send(definitions, { preview: true }) };
    } catch (error) {
      failure = t('manage.definitions.refused', { name: file.name, reason: reasonOf(error) });
    }
  }

  async function load(shown: Pending): Promise<void> {
    const { name, definitions, isGrowing = false } = shown;
    const report = await send(definitions, { preview: true });
    // The dialog may have been closed meanwhile.
    if (pending !== shown) return;
    if (harmsMore(report, shown.report, isGrowing)) {
      pending = { ...shown, report, isGrowing: true };
      throw new Error(t('plan.losesMore'));
    }
    await send(definitions, { preview: false });
    changed();
    toast(t('manage.definitions.imported', { name }), { tone: 'good' });
  }
</script>

<div class="cards">
  <section class="card stack" aria-label={t('manage.definitions.export')}>
    <h2>{t('manage.definitions.export')}</h2>
    <p class="muted grow">{t('manage.definitions.exportHelp')}</p>
    <VhostSelect allLabel={t('manage.definitions.wholeBroker')} bind:value={exportFrom} />
    <div><Button icon={Download} onclick={download}>{t('manage.definitions.download')}</Button></div>
  </section>
  <section class="card stack" aria-label={t('manage.definitions.import')}>
    <h2>{t('manage.definitions.import')}</h2>
    <p class="muted grow">{t('manage.definitions.importHelp')}</p>
    <VhostSelect allLabel={t('manage.definitions.asInFile')} bind:value={importInto} />
    <div><Button icon={Upload} onclick={preview}>{t('manage.definitions.choose')}</Button></div>
  </section>
</div>
{#if failure}<Notice tone="bad">{failure}</Notice>{/if}

{#if pending}
  {const shown = $derived(pending)}
  <Dialog
    title={t('manage.definitions.previewTitle', { name: shown.name })}
    description={t('manage.definitions.previewHelp')}
    width={820}
    submitLabel={t('manage.definitions.import')}
    onclose={() => (pending = undefined)}
    onsubmit={() => load(shown)}
  >
    <ImportSummary report={shown.report} isGrowing={shown.isGrowing} />
  </Dialog>
{/if}
