<script lang="ts">
  import { amqpUrl, PASSWORD_PLACEHOLDER, type PluginStatus, type Reach } from '#broker/contract';
  import Download from '@lucide/svelte/icons/download';
  import { download, href, saveFile, session } from '../api/index.ts';
  import { formatList, t } from '../i18n/index.ts';
  import { Button, Notice, Rich } from '../ui/index.ts';
  import Address from './Address.svelte';

  interface Props {
    reach: Reach | undefined;
    plugins: PluginStatus[];
  }

  const { reach, plugins }: Props = $props();

  const { tls, open } = $derived(session.status);
  const endpoint = $derived({ ...session.status.endpoint, vhost: session.vhost });
  const parts = $derived([
    ['host', endpoint.host],
    ['port', endpoint.ports.amqp],
    ['username', endpoint.username],
    ['password', endpoint.password ?? PASSWORD_PLACEHOLDER],
    ['vhost', endpoint.vhost],
  ] as const);

  async function downloadCa(): Promise<void> {
    saveFile('ca.pem', await download('GET /warren/ca.pem'));
  }
</script>

<section class="card stack">
  <h2>{t('connect.addresses')}</h2>
  <Address label={t('connect.plain')} text={amqpUrl(endpoint)} />
  {#if tls.state === 'ready'}
    {#if endpoint.ports.amqps !== 0}<Address label={t('connect.tls')} text={amqpUrl(endpoint, { tls: true })} />{/if}
    {#if tls.caFile}
      <Address label={t('connect.caFile')} text={tls.caFile}>
        <Button size="small" icon={Download} label={t('connect.download')} onclick={downloadCa} />
      </Address>
    {:else}
      <Notice tone="info"><Rich key="connect.ownCa" /></Notice>
    {/if}
    {#if tls.ownCertificate && tls.names.length > 0 && !tls.names.includes(endpoint.host)}
      <Notice tone="warn"><Rich key="connect.otherNames" values={{ names: formatList(tls.names) }} /></Notice>
    {/if}
    {#if reach?.needsClientCertificate}<Notice tone="warn">{t('connect.clientCertificate')}</Notice>{/if}
  {:else if tls.state === 'failed'}
    <Notice tone="bad">{t('connect.tlsFailed', { reason: tls.reason })}</Notice>
  {:else}
    <div>
      <p class="small muted">{t('connect.tls')}</p>
      <p>{t(tls.state === 'off' ? 'connect.tlsOff' : 'connect.tlsStarting')}</p>
    </div>
  {/if}
  {#each plugins.filter(({ state }) => state !== 'off') as { name, title, listeners } (name)}
    {#each listeners as { url, tls: isSecure } (url)}<Address
        label={isSecure ? `${title} (TLS)` : title}
        text={url}
      />{/each}
  {/each}
  <Address label={t('connect.http')} text="{location.origin}/api/" />
  {#if endpoint.password === null}
    <Notice tone="info"><Rich key="connect.ownPassword" values={{ user: endpoint.username }} /></Notice>
  {/if}

  <h3 class="eyebrow">{t('connect.separately')}</h3>
  <dl class="row wrap">
    {#each parts as [name, value] (name)}
      <div>
        <dt class="small muted">{t(`connect.${name}`)}</dt>
        <dd class="mono break-anywhere">{value}</dd>
      </div>
    {/each}
  </dl>

  {#if reach?.outsideHosts.length === 0}
    <p class="small muted">
      {t(open ? 'connect.amqpClosed' : 'connect.closed')}
      {#if !open && session.isAdministrator}<a href={href(['settings'])}>{t('connect.openUp')}</a>{/if}
    </p>
  {/if}
</section>

<style>
  h3 {
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
  dl {
    justify-content: space-between;
    gap: 8px 14px;
  }
</style>
