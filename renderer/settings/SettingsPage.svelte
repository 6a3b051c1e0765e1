<script lang="ts">
  import { api, resource, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { CopyButton, Notice, Rich } from '../ui/index.ts';
  import Access from './Access.svelte';
  import Appearance from './Appearance.svelte';
  import Plugins from './Plugins.svelte';
  import Ports from './Ports.svelte';
  import Section from './Section.svelte';
  import StartAfresh from './StartAfresh.svelte';

  const { dataDir, ephemeral, version } = $derived(session.status);
  // Reading the status makes it load again after a change, made here or elsewhere.
  const settings = resource(async () => (session.isAdministrator ? await api('GET /warren/settings') : undefined));
</script>

<div class="page">
  <header class="row">
    <h1>{t('settings.title')}</h1>
    <span class="small muted">{t('settings.version', { version })}</span>
  </header>
  <div class="stack">
    <Section name="look"><Appearance /></Section>
    {#if settings.error}<Notice tone="bad">{settings.error}</Notice>{/if}
    {#if !session.isAdministrator}
      <p class="muted">{t('settings.administratorsOnly')}</p>
    {:else if settings.value}
      <Section name="ports">
        {#key Object.values(settings.value.ports).join()}<Ports settings={settings.value} />{/key}
      </Section>
      <Section name="plugins"><Plugins fixedPorts={settings.value.fixed} /></Section>
      <Section name="access"><Access settings={settings.value} /></Section>
      <Section name="data">
        <div class="row"><span class="grow mono break-anywhere">{dataDir}</span><CopyButton text={dataDir} /></div>
        <p class="small muted"><Rich key={ephemeral ? 'settings.data.ephemeral' : 'settings.data.other'} /></p>
      </Section>
      <Section name="reset"><StartAfresh /></Section>
    {/if}
  </div>
</div>

<style>
  header {
    align-items: baseline;
    gap: 12px;
  }
</style>
