<script lang="ts">
  import { amqpUrl, type Reach } from '#broker/contract';
  import { session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Notice, Rich, Select } from '../ui/index.ts';
  import Address from './Address.svelte';

  /** This is shown when other machines can reach Warren. */
  interface Props {
    reach: Reach;
  }

  const { reach }: Props = $props();

  const wanted = $state({ host: '', username: '' });
  const { vhost, outsideHosts, outsideLogins } = $derived(reach);
  const host = $derived(outsideHosts.includes(wanted.host) ? wanted.host : outsideHosts[0]);
  const username = $derived(outsideLogins.includes(wanted.username) ? wanted.username : outsideLogins[0]);

  const optionsOf = (names: string[]): { value: string; label: string }[] =>
    names.map((name) => ({ value: name, label: name }));
</script>

<section class="card stack" aria-labelledby="outside">
  <h2 id="outside">{t('connect.outside')}</h2>
  {#if host === undefined || username === undefined}
    <Notice tone="warn"><Rich key="connect.noOutsideLogin" values={{ vhost }} /></Notice>
  {:else}
    <div class="columns">
      <Select
        label={t('connect.host')}
        value={host}
        options={optionsOf(outsideHosts)}
        onchange={(name: string) => (wanted.host = name)}
      />
      <Select
        label={t('connect.username')}
        value={username}
        options={optionsOf(outsideLogins)}
        onchange={(name: string) => (wanted.username = name)}
      />
    </div>
    <Address
      label={t('connect.outsideUrl')}
      text={amqpUrl({ ...session.status.endpoint, host, username, password: null, vhost })}
    />
    <p class="small muted"><Rich key="connect.ownPassword" values={{ user: username }} /></p>
    {#if host === 'host.docker.internal'}<p class="small muted"><Rich key="connect.dockerOnLinux" /></p>{/if}
  {/if}
</section>
