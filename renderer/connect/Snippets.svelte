<script lang="ts">
  import type { SnippetClient } from '#broker/contract';
  import { api, resource, session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { Checkbox, CodeBlock, Notice, Rich, Tabs } from '../ui/index.ts';

  const TABS: { id: SnippetClient; label: string }[] = [
    { id: 'amqplib', label: 'Node.js' },
    { id: 'pika', label: 'Python' },
    { id: 'java', label: 'Java' },
    { id: 'spring', label: 'Spring Boot' },
    { id: 'go', label: 'Go' },
    { id: 'c', label: 'C' },
  ];

  let client = $state<SnippetClient>(preferences.client);
  let wantsTls = $state(false);

  // Reading the status makes the snippets load again when a port or the login changes.
  const snippets = resource(() =>
    api('GET /warren/snippets', {
      query: { vhost: session.vhost, tls: session.status.tls.state === 'ready' && wantsTls },
    }),
  );
  const snippet = $derived(snippets.value?.find((candidate) => candidate.client === client));
</script>

<section class="card stack tight">
  <h2>{t('connect.snippets')}</h2>
  <Tabs label={t('connect.clients')} tabs={TABS} bind:value={client}>
    {#snippet actions()}
      <Checkbox label={t('connect.useTls')} disabled={session.status.tls.state !== 'ready'} bind:checked={wantsTls} />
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
