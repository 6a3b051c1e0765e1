<script lang="ts">
  import type { MessageBody } from '#broker/contract';
  import { formatBytes, t } from '../../i18n/index.ts';
  import { Button, CodeBlock, Notice, Rich } from '../index.ts';
  import { hexDump, indentJson, MOST_HEX_BYTES } from './body-views.ts';

  interface Props {
    body: MessageBody;
  }

  const { body }: Props = $props();

  const { data, encoding } = $derived(body);
  const json = $derived(encoding === 'utf8' ? indentJson(data) : undefined);
  const views = $derived(
    (['json', 'text', 'hex'] as const).filter(
      (view) => view === 'hex' || (view === 'json' ? json : encoding === 'utf8'),
    ),
  );
  let view = $derived(views[0]);
</script>

{#if body.javaClass !== null}<Notice tone="info">
    <Rich key="inspector.body.java" values={{ name: body.javaClass }} />
  </Notice>{/if}
{#if body.size === 0}
  <p class="muted">{t('inspector.body.empty')}</p>
{:else}
  <div class="row">
    {#each views as name (name)}<Button size="small" aria-pressed={view === name} onclick={() => (view = name)}>
        {t(`inspector.body.${name}`)}
      </Button>{/each}
  </div>
  <CodeBlock
    label={t('build.body')}
    code={view === 'hex' ? hexDump(body) : view === 'json' ? (json ?? '') : data}
    language={view === 'json' ? 'json' : 'text'}
    wrap={view !== 'hex'}
    maxHeight="380px"
    copyBelow
  />
  {#if body.truncated || (view === 'hex' && body.size > MOST_HEX_BYTES)}<p class="small muted">
      {t('inspector.body.cut', { size: formatBytes(body.size) })}
    </p>{/if}
{/if}
