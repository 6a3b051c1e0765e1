<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { hasRole } from '#broker/contract';
  import { session, urlOf } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Checkbox } from '../ui/index.ts';
  import BindingDialog from '../ui/topology/BindingDialog.svelte';
  import ExchangeDialog from '../ui/topology/ExchangeDialog.svelte';
  import QueueDialog from '../ui/topology/QueueDialog.svelte';
  import BindingList from './bindings/BindingList.svelte';
  import ChannelList from './clients/ChannelList.svelte';
  import ConnectionList from './clients/ConnectionList.svelte';
  import ConsumerList from './clients/ConsumerList.svelte';
  import Definitions from './definitions/Definitions.svelte';
  import ExchangeList from './exchanges/ExchangeList.svelte';
  import { changed } from './live-data.svelte.ts';
  import Log from './Log.svelte';
  import Overview from './Overview.svelte';
  import PolicyForm from './policies/PolicyForm.svelte';
  import PolicyList from './policies/PolicyList.svelte';
  import QueueList from './queues/QueueList.svelte';
  import type { Section } from './sections.ts';
  import Tracing from './Tracing.svelte';
  import PermissionForm from './users/PermissionForm.svelte';
  import PermissionList from './users/PermissionList.svelte';
  import UserForm from './users/UserForm.svelte';
  import UserList from './users/UserList.svelte';
  import VhostForm from './vhosts/VhostForm.svelte';
  import VhostList from './vhosts/VhostList.svelte';

  /** Shows a section's list, and the form that adds to it. */
  interface Props {
    section: Section;
    /** Lists are of the vhost chosen in the top bar unless this is set. */
    everyVhost: boolean;
  }

  let { section, everyVhost = $bindable() }: Props = $props();

  const vhost = $derived(session.vhost);
  const isPolicymaker = $derived(hasRole(session.status.user, 'policymaker'));
  const addable = $derived(
    (['queues', 'exchanges', 'bindings', 'vhosts', 'users', 'permissions', 'policies'] as const).find(
      (kind) =>
        kind === section && (kind !== 'vhosts' || session.isAdministrator) && (kind !== 'policies' || isPolicymaker),
    ),
  );
  let isAdding = $state(false);

  function onclose(): void {
    isAdding = false;
  }
</script>

{#snippet add()}
  {#if addable}<Button variant="primary" icon={Plus} onclick={() => (isAdding = true)}>
      {t(`manage.add.${addable}`)}
    </Button>{/if}
{/snippet}
{#snippet actions()}
  <Checkbox label={t('manage.allVhosts')} bind:checked={everyVhost} />
  {@render add()}
{/snippet}

<header class="stack tight">
  <h1>{t(`manage.section.${section}`)}</h1>
  <p class="muted">{t(`manage.about.${section}`)}</p>
</header>

{#if section === 'overview'}
  <Overview />
{:else if section === 'queues'}
  <QueueList url={everyVhost ? urlOf('GET /queues') : urlOf('GET /queues/:vhost', { vhost })} {actions} />
  {#if isAdding}<QueueDialog {vhost} {onclose} ondone={changed} />{/if}
{:else if section === 'exchanges'}
  <ExchangeList url={everyVhost ? urlOf('GET /exchanges') : urlOf('GET /exchanges/:vhost', { vhost })} {actions} />
  {#if isAdding}<ExchangeDialog {vhost} {onclose} ondone={changed} />{/if}
{:else if section === 'bindings'}
  <BindingList
    label={t('manage.section.bindings')}
    url={everyVhost ? urlOf('GET /bindings') : urlOf('GET /bindings/:vhost', { vhost })}
    {actions}
  />
  {#if isAdding}<BindingDialog {vhost} {onclose} ondone={changed} />{/if}
{:else if section === 'connections'}
  <ConnectionList
    url={everyVhost ? urlOf('GET /connections') : urlOf('GET /vhosts/:vhost/connections', { vhost })}
    {actions}
  />
{:else if section === 'channels'}
  <ChannelList url={everyVhost ? urlOf('GET /channels') : urlOf('GET /vhosts/:vhost/channels', { vhost })} {actions} />
{:else if section === 'consumers'}
  <ConsumerList url={everyVhost ? urlOf('GET /consumers') : urlOf('GET /consumers/:vhost', { vhost })} {actions} />
{:else if section === 'vhosts'}
  <VhostList actions={add} />
  {#if isAdding}<VhostForm {onclose} />{/if}
{:else if section === 'users'}
  <UserList actions={add} />
  {#if isAdding}<UserForm {onclose} />{/if}
{:else if section === 'permissions'}
  <PermissionList
    url={everyVhost ? urlOf('GET /permissions') : urlOf('GET /vhosts/:vhost/permissions', { vhost })}
    {actions}
  />
  <PermissionList
    url={everyVhost ? urlOf('GET /topic-permissions') : urlOf('GET /vhosts/:vhost/topic-permissions', { vhost })}
    preset={{ vhost }}
    isTopic
  />
  {#if isAdding}<PermissionForm preset={{ vhost }} isNew {onclose} />{/if}
{:else if section === 'policies'}
  <PolicyList
    url={everyVhost ? urlOf('GET /policies') : urlOf('GET /policies/:vhost', { vhost })}
    operatorUrl={everyVhost ? urlOf('GET /operator-policies') : urlOf('GET /operator-policies/:vhost', { vhost })}
    {actions}
  />
  {#if isAdding}<PolicyForm {vhost} {onclose} />{/if}
{:else if section === 'tracing'}
  <Tracing {vhost} />
{:else if section === 'definitions'}
  <Definitions />
{:else}
  <Log />
{/if}
