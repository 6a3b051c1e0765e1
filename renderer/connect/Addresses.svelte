<script lang="ts">
  import { amqpUrl, PASSWORD_PLACEHOLDER } from '#broker/contract';
  import Download from '@lucide/svelte/icons/download';
  import { href, request, saveFile, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, CopyButton, Notice, Rich } from '../ui/index.ts';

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
    saveFile('ca.pem', await (await request('GET', '/api/warren/ca.pem')).text());
  }
</script>

{#snippet address(label: string, text: string, isFile = false)}
  <div class="row" role="group" aria-label={label}>
    <div class="grow">
      <p class="small muted">{label}</p>
      <p class="mono address">{text}</p>
    </div>
    {#if isFile}<Button size="small" icon={Download} label={t('connect.download')} onclick={downloadCa} />{/if}
    <CopyButton {text} />
  </div>
{/snippet}

<section class="card stack">
  <h2>{t('connect.addresses')}</h2>
  {@render address(t('connect.plain'), amqpUrl(endpoint))}
  {#if tls.state === 'ready'}
    {@render address(t('connect.tls'), amqpUrl(endpoint, { tls: true }))}
    {#if tls.caFile}{@render address(t('connect.caFile'), tls.caFile, true)}{/if}
  {:else if tls.state === 'failed'}
    <Notice tone="bad">{t('connect.tlsFailed', { reason: tls.reason })}</Notice>
  {:else}
    <div>
      <p class="small muted">{t('connect.tls')}</p>
      <p>{t(tls.state === 'off' ? 'connect.tlsOff' : 'connect.tlsStarting')}</p>
    </div>
  {/if}
  {@render address(t('connect.http'), `${location.origin}/api/`)}
  {#if endpoint.password === null}
    <Notice tone="info"><Rich key="connect.ownPassword" values={{ user: endpoint.username }} /></Notice>
  {/if}

  <h3 class="eyebrow">{t('connect.separately')}</h3>
  <dl class="row wrap">
    {#each parts as [name, value] (name)}
      <div>
        <dt class="small muted">{t(`connect.${name}`)}</dt>
        <dd class="mono address">{value}</dd>
      </div>
    {/each}
  </dl>

  <p class="small muted">
    <Rich key={open ? 'connect.open' : 'connect.closed'} />
    {#if !open && session.isAdministrator}<a href={href(['settings'])}>{t('connect.openUp')}</a>{/if}
  </p>
</section>

<style>
  .address {
    overflow-wrap: anywhere;
  }
  h3 {
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
  dl {
    justify-content: space-between;
    gap: 8px 14px;
  }
</style>
