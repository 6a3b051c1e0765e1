<script lang="ts">
  import { route, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, EmptyState, Notice } from '../ui/index.ts';
  import BindingDetail from './bindings/BindingDetail.svelte';
  import ChannelDetail from './clients/ChannelDetail.svelte';
  import ConnectionDetail from './clients/ConnectionDetail.svelte';
  import ConsumerDetail from './clients/ConsumerDetail.svelte';
  import { type Destination, fromConsole } from './console-addresses.ts';
  import ExchangeDetail from './exchanges/ExchangeDetail.svelte';
  import { manageHref } from './links.ts';
  import PolicyDetail from './policies/PolicyDetail.svelte';
  import QueueDetail from './queues/QueueDetail.svelte';
  import { ADMINISTRATORS_ONLY, SECTION_GROUPS, sectionsFor, type SectionGroup } from './sections.ts';
  import SectionView from './SectionView.svelte';
  import PermissionDetail from './users/PermissionDetail.svelte';
  import UserDetail from './users/UserDetail.svelte';
  import VhostDetail from './vhosts/VhostDetail.svelte';

  const groups = $derived(
    (Object.keys(SECTION_GROUPS) as SectionGroup[])
      .map((group) => ({ group, sections: sectionsFor(group, session.isAdministrator) }))
      .filter(({ sections }) => sections.length > 0),
  );
  // The address is #/manage/SECTION, then the names that pick out one object.
  const redirect = $derived(fromConsole(route.segments));
  const [asked = '', ...names] = $derived(redirect?.segments ?? route.segments.slice(1));
  const [first, second, third, fourth, fifth] = $derived(names);
  const section = $derived(
    groups.flatMap(({ sections }) => sections).find((offered) => offered === asked) ?? 'overview',
  );
  // A binding's key comes fifth, and has another way to be written.
  const dotName = $derived(names.slice(0, 4).find((name) => name === '.' || name === '..'));
  let everyVhost = $state(false);
  let arrival = $state.raw<Destination>();

  $effect.pre(() => {
    if (!redirect) return;
    arrival = redirect;
    // RabbitMQ's lists are of every vhost.
    if (redirect.segments.length === 1) everyVhost = true;
    location.replace(manageHref(...redirect.segments));
  });

  $effect(() => {
    if (arrival && (asked !== arrival.segments[0] || names.length > 0)) arrival = undefined;
  });
</script>

<div class="manage">
  <nav aria-label={t('manage.title')}>
    {#each groups as { group, sections } (group)}
      <p class="eyebrow">{t(`manage.group.${group}`)}</p>
      {#each sections as offered (offered)}
        <a href={manageHref(offered)} aria-current={offered === section ? 'page' : undefined}>
          {t(`manage.section.${offered}`)}
        </a>
      {/each}
    {/each}
  </nav>
  {#key JSON.stringify([section, names])}
    <div class="page">
      {#if arrival?.absence}<Notice tone="info">{t(`manage.absent.${arrival.absence}`)}</Notice>{/if}
      {#if !session.isAdministrator && ADMINISTRATORS_ONLY.includes(asked)}
        <EmptyState title={t('remote.administrators.title')} body={t('remote.administrators.body')} />
      {:else if dotName}
        <EmptyState title={dotName} body={t('ui.dotName', { name: dotName })}>
          <Button href={manageHref(section)}>{t('manage.gone.back')}</Button>
        </EmptyState>
      {:else if section === 'queues' && first && second}
        <QueueDetail vhost={first} name={second} />
      {:else if section === 'exchanges' && first && second}
        <ExchangeDetail vhost={first} name={second} />
      {:else if section === 'bindings' && first && second && fourth && fifth}
        <BindingDetail
          address={{
            vhost: first,
            source: second,
            destination_type: third === 'exchange' ? third : 'queue',
            destination: fourth,
            properties_key: fifth,
          }}
        />
      {:else if section === 'consumers' && first && second}
        <ConsumerDetail channel={first} tag={second} />
      {:else if section === 'permissions' && first && second}
        <PermissionDetail vhost={first} user={second} exchange={third} />
      {:else if section === 'policies' && first && second}
        <PolicyDetail vhost={first} name={second} />
      {:else if section === 'connections' && first}
        <ConnectionDetail name={first} />
      {:else if section === 'channels' && first}
        <ChannelDetail name={first} />
      {:else if section === 'vhosts' && first}
        <VhostDetail name={first} />
      {:else if section === 'users' && first}
        <UserDetail name={first} />
      {:else}
        <SectionView {section} bind:everyVhost />
      {/if}
    </div>
  {/key}
</div>

<style>
  .manage {
    display: grid;
    grid-template: minmax(0, 1fr) / 168px minmax(0, 1fr);
    height: 100%;
  }
  nav {
    display: flex;
    flex-direction: column;
    gap: 1px;
    padding: 6px 10px 16px;
    overflow: auto;
    border-right: 1px solid var(--border);
    background: var(--surface);
  }
  nav p {
    padding: 16px 10px 4px;
  }
  nav a {
    padding: 5px 10px;
    border-radius: var(--radius);
    color: var(--text);
    text-decoration: none;
  }
  nav a:hover {
    background: var(--sunken);
  }
  nav a[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }
  /* Long names wrap, so that the figures and actions stay in view. */
  .page :global(td:not(.numeric)) {
    min-width: 84px;
    overflow-wrap: anywhere;
  }
  .page :global(td a) {
    font-weight: 520;
    text-decoration: none;
  }
  .page :global(td a:hover) {
    text-decoration: underline;
  }
</style>
