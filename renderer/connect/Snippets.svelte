<script lang="ts">
  import { AMQP10_PLUGIN, type PluginStatus, type SnippetClient } from '#broker/contract';
  import { api, href, reasonOf, resource, session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { Button, Checkbox, CodeBlock, Notice, Rich, Select, Tabs } from '../ui/index.ts';

  interface Props {
    plugins: PluginStatus[];
    onswitch: () => void;
  }

  const { plugins, onswitch }: Props = $props();

  const TABS: { id: SnippetClient; label: string }[] = [
    { id: 'amqplib', label: 'Node.js' },
    { id: 'pika', label: 'Python' },
    { id: 'java', label: 'Java' },
    { id: 'spring', label: 'Spring Boot' },
    { id: 'go', label: 'Go' },
    { id: 'c', label: 'C' },
  ];

  let client = $state<string>(preferences.client);
  let wantsTls = $state(false);
  let failure = $state<{ name: string; reason: string }>();
  /** It is a plugin's name, or empty for AMQP 0-9-1. */
  let protocol = $state(preferences.client.endsWith('-amqp10') ? AMQP10_PLUGIN : '');

  const protocols = $derived([
    { value: '', label: 'AMQP 0-9-1' },
    { value: AMQP10_PLUGIN, label: 'AMQP 1.0' },
    ...plugins.map(({ name, title }) => ({ value: name, label: title })),
  ]);
  const plugin = $derived(plugins.find(({ name }) => name === protocol));
  const hasTls = $derived(
    session.status.tls.state === 'ready' &&
      (plugin?.listeners.some(({ tls }) => tls) ?? session.status.endpoint.ports.amqps !== 0),
  );

  // Reading the status makes the snippets load again when a port or the login changes.
  const snippets = resource(() =>
    api('GET /warren/snippets', {
      query: { vhost: session.vhost, tls: hasTls && wantsTls, plugin: protocol || undefined },
    }),
  );
  const tabs = $derived(
    snippets.value?.[0]?.label === undefined
      ? TABS
      : snippets.value.map(({ client: id, label = id }) => ({ id, label })),
  );
  const shown = $derived(tabs.some(({ id }) => id === client) ? client : (tabs[0]?.id ?? client));
  const snippet = $derived(snippets.value?.find((candidate) => candidate.client === shown));

  async function turnOn(): Promise<void> {
    const name = protocol;
    failure = undefined;
    try {
      await api('PUT /warren/plugins', { body: { enable: [name] } });
    } catch (error) {
      failure = { name, reason: reasonOf(error) };
      return;
    }
    onswitch();
    await session.refresh();
  }
</script>

<section class="card stack tight">
  <div class="row">
    <h2 class="grow">{t('connect.snippets')}</h2>
    <Select label={t('connect.protocol')} hideLabel options={protocols} bind:value={protocol} />
  </div>
  {#if plugin?.state === 'off'}
    <Notice tone="warn">
      <div class="row">
        <p class="grow">
          <Rich
            key={session.isAdministrator ? 'connect.pluginOff' : 'connect.pluginOffForYou'}
            values={{ name: plugin.name, title: plugin.title }}
          />
        </p>
        {#if session.isAdministrator}<Button size="small" onclick={turnOn}>{t('connect.turnOn')}</Button>{/if}
      </div>
    </Notice>
    {#if failure?.name === plugin.name}
      <Notice tone="bad">{failure.reason} <a href={href(['settings'])}>{t('learn.plugin.settings')}</a></Notice>
    {/if}
  {/if}
  <Tabs label={t('connect.clients')} {tabs} bind:value={() => shown, (id) => (client = id)}>
    {#snippet actions()}
      <Checkbox label={t('connect.useTls')} disabled={!hasTls} bind:checked={wantsTls} />
    {/snippet}
    {#if snippets.error}<Notice tone="bad">{snippets.error}</Notice>{/if}
    {#if snippet}
      <ol class="plain-list stack">
        {#each snippet.files as { name, code, language } (name)}
          <li class="stack tight">
            <h3><Rich key="connect.saveAs" values={{ name }} /></h3>
            <CodeBlock code={code.trimEnd()} {language} label={name} maxHeight="420px" />
          </li>
        {/each}
        <li class="stack tight">
          <h3>{t('connect.install')}</h3>
          <CodeBlock code={snippet.install} language="shell" label={t('connect.install')} wrap />
        </li>
        <li class="stack tight">
          <h3>{t('connect.run')}</h3>
          <CodeBlock code={snippet.run} language="shell" label={t('connect.run')} />
        </li>
      </ol>
    {/if}
  </Tabs>
</section>

<style>
  ol {
    padding-top: 12px;
    counter-reset: step;
  }
  h3 {
    font-weight: 560;
  }
  h3::before {
    margin-right: 6px;
    color: var(--accent);
    content: counter(step) '.';
    counter-increment: step;
  }
</style>
