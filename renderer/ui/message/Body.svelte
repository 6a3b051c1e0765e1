<script lang="ts">
  import {
    type BodyFormat,
    type DecodedBody,
    type DecodeRequest,
    type MessageContent,
    MOST_UNPACKED_BYTES,
  } from '#broker/contract';
  import { api, resource, session } from '../../api/index.ts';
  import { formatBytes, t } from '../../i18n/index.ts';
  import { Button, CodeBlock, Notice, Rich } from '../index.ts';
  import { decodeRequest, hexDump, indented, indentJson, MOST_HEX_BYTES } from './body-views.ts';
  import BodyTree from './BodyTree.svelte';
  import ProtoDialog from './ProtoDialog.svelte';

  interface Props {
    content: MessageContent;
  }

  const { content }: Props = $props();

  type View = 'tree' | 'json' | 'text' | 'hex';

  const FORMAT_NAMES: Record<Exclude<BodyFormat, 'text'>, string> = {
    gzip: 'gzip',
    deflate: 'deflate',
    json: 'JSON',
    msgpack: 'MessagePack',
    cbor: 'CBOR',
    protobuf: 'Protobuf',
    java: 'Java',
    amqp10: 'AMQP 1.0',
    celery: 'Celery',
    masstransit: 'MassTransit',
  };

  const { body } = $derived(content);
  /** It is text, so that a message which is read again and is the same is not decoded again. */
  const question = $derived(JSON.stringify(decodeRequest(content)));
  const answer = resource(async () => {
    const asked = question;
    return { asked, decoded: await api('POST /warren/decode', { body: JSON.parse(asked) as DecodeRequest }) };
  });
  const decoded: DecodedBody = $derived(answer.value?.asked === question ? answer.value.decoded : { formats: [] });
  const { formats, value, problem, typeName } = $derived(decoded);

  const isPlain = $derived(formats.every((format) => format === 'json' || format === 'text'));
  const text = $derived(decoded.text ?? (body.encoding === 'utf8' ? body.data : undefined));
  const hasTree = $derived(typeof value === 'object' && value !== null && Object.keys(value).length > 0);
  const json = $derived(
    indentJson(text ?? '') ??
      (value === undefined || formats.includes('text') || isPlain ? undefined : indented(JSON.stringify(value))),
  );
  const views = $derived.by(() => {
    const has = { tree: hasTree, json: json !== undefined, text: text !== undefined, hex: true };
    const order: View[] = isPlain ? ['json', 'tree', 'text', 'hex'] : ['tree', 'json', 'text', 'hex'];
    return order.filter((name) => has[name]);
  });
  let choice = $state<{ question: string; view: View }>();
  const view = $derived(choice?.question === question && views.includes(choice.view) ? choice.view : views[0]);
  let isAddingProtos = $state(false);
</script>

{#if body.javaClass !== null}<Notice tone="info">
    <Rich key="inspector.body.java" values={{ name: body.javaClass }} />
  </Notice>{/if}
{#if body.size === 0}
  <p class="muted">{t('inspector.body.empty')}</p>
{:else}
  <div class="row wrap">
    {#each views as name (name)}
      <Button size="small" aria-pressed={view === name} onclick={() => (choice = { question, view: name })}>
        {t(`inspector.body.${name}`)}
      </Button>
    {/each}
  </div>
  {#if !isPlain}
    <p class="small muted formats">
      {formats.map((format) => (format === 'text' ? t('inspector.body.text') : FORMAT_NAMES[format])).join(' → ')}
      {#if typeName && body.javaClass === null}· <span class="mono">{typeName}</span>{/if}
      {#if decoded.isInferred}· {t('inspector.body.inferred')}{/if}
    </p>
  {/if}
  {#if problem && problem !== 'cut'}
    <Notice tone="warn">{t(`inspector.body.problems.${problem}`, { size: formatBytes(MOST_UNPACKED_BYTES) })}</Notice>
  {/if}
  {#if answer.error}<Notice tone="bad">{answer.error}</Notice>{/if}
  {#if view === 'tree' && value !== undefined}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section class="tree" aria-label={t('build.body')} tabindex="0">
      {#key value}<BodyTree {value} />{/key}
    </section>
  {:else}
    <CodeBlock
      label={t('build.body')}
      code={view === 'hex' ? hexDump(body) : ((view === 'json' ? json : text) ?? '')}
      language={view === 'json' ? 'json' : 'text'}
      wrap={view !== 'hex'}
      maxHeight="380px"
      copyBelow
    />
  {/if}
  {#if body.truncated || (view === 'hex' && body.size > MOST_HEX_BYTES)}<p class="small muted">
      {t('inspector.body.cut', { size: formatBytes(body.size) })}
    </p>{/if}
  {#if formats.includes('protobuf')}
    {#if !typeName && !problem}<p class="small muted">{t('inspector.protos.byNumber')}</p>{/if}
    {#if session.isAdministrator}
      <div class="row">
        <Button size="small" onclick={() => (isAddingProtos = true)}>{t('inspector.protos.open')}</Button>
      </div>
    {/if}
  {/if}
{/if}
{#if isAddingProtos}<ProtoDialog onchange={answer.refresh} onclose={() => (isAddingProtos = false)} />{/if}

<style>
  .formats {
    overflow-wrap: anywhere;
  }
  .tree {
    max-height: 380px;
    padding: 8px 10px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
