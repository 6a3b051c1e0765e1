<script lang="ts">
  import type { HostSettings, PluginStatus } from '#broker/contract';
  import { api, reasonOf, resource, session } from '../api/index.ts';
  import { formatList, t } from '../i18n/index.ts';
  import { Checkbox, confirm, Notice, NumberField } from '../ui/index.ts';

  interface Props {
    fixedPorts: HostSettings['fixed'];
  }

  const { fixedPorts }: Props = $props();

  const EVERY_MS = 2000;

  const plugins = resource(() => api('GET /warren/plugins'), EVERY_MS);
  /** These are typed in for plugins that are off. */
  const ports = $state<Record<string, number | null | undefined>>({});
  let failure = $state<string>();
  /** A switch that was not carried out is drawn afresh, so that it goes back. */
  let round = $state(0);

  async function mayDisable(name: string): Promise<boolean> {
    const going = (await api('GET /warren/plugins')).filter(
      (plugin, _, all) => plugin.name === name || all.find((one) => one.name === name)?.neededBy.includes(plugin.name),
    );
    const count = going.reduce((sum, { connections }) => sum + connections, 0);
    const names = formatList(going.map(({ title }) => title));
    return (
      count === 0 ||
      confirm({
        title: t('settings.plugins.question', { names }),
        body: t('settings.plugins.closes', { count }),
        action: t('settings.plugins.turnOff'),
      })
    );
  }

  async function change(
    { name, listeners: [first] }: Pick<PluginStatus, 'name' | 'listeners'>,
    isOn: boolean,
  ): Promise<void> {
    const port = ports[name];
    failure = undefined;
    try {
      if (isOn)
        await api('PUT /warren/plugins', {
          body: { enable: [name], ports: first && port ? { [first.name]: port } : {} },
        });
      else if (await mayDisable(name)) await api('PUT /warren/plugins', { body: { disable: [name] } });
      else round++;
      plugins.refresh();
      await session.refresh();
    } catch (error) {
      failure = reasonOf(error);
      round++;
    }
  }
</script>

{#each plugins.value ?? [] as { name, title, state, fixed, listeners } (name)}
  <div class="plugin">
    {#key round}<Checkbox
        label={title}
        checked={state !== 'off'}
        onchange={(isOn) => change({ name, listeners }, isOn)}
      />{/key}
    <span class="small muted mono">{name}</span>
    {#if state !== 'off'}
      <div>
        {#each listeners as { url } (url)}<p class="small mono break-anywhere">{url}</p>{/each}
        {#if fixed}<p class="small muted">{t('settings.plugins.fixed')}</p>{/if}
      </div>
    {:else if listeners[0]}
      <div class="port">
        <NumberField
          label={t('settings.plugins.port', { title })}
          hideLabel
          min="1"
          max="65535"
          placeholder={String(listeners[0].port)}
          bind:value={ports[name]}
        />
      </div>
    {/if}
  </div>
  {#if ports[name] && listeners[0] && fixedPorts.includes(listeners[0].name)}
    <p class="small warn">{t('settings.plugins.portFixed')}</p>
  {/if}
{/each}
{#if failure ?? plugins.error}<Notice tone="bad">{failure ?? plugins.error}</Notice>{/if}

<style>
  .plugin {
    display: grid;
    grid-template-columns: 150px 160px minmax(0, 1fr);
    gap: 12px;
    align-items: center;
    min-height: 32px;
  }
  .port {
    max-width: 110px;
  }
</style>
