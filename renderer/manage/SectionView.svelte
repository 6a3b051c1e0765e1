<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { apiPath } from '#broker/contract';
  import { session } from '../api/index.ts';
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
  import PermissionForm from './users/PermissionForm.svelte';
  import PermissionList from './users/PermissionList.svelte';
  import UserForm from './users/UserForm.svelte';
  import UserList from './users/UserList.svelte';
  import VhostForm from './vhosts/VhostForm.svelte';
  import VhostList from './vhosts/VhostList.svelte';

  /** A section's own page: its list, and the form that adds to it. */
  interface Props {
    section: Section;
    /** Lists are of the vhost chosen in the top bar unless this is set. */
    everyVhost: boolean;
  }

  let { section, everyVhost = $bindable() }: Props = $props();

  const vhost = $derived(session.vhost);
  const hasTag = (tag: string): boolean => session.isAdministrator || session.status.user.tags.includes(tag);
  const addable = $derived(
    (['queues', 'exchanges', 'bindings', 'vhosts', 'users', 'permissions', 'policies'] as const).find(
      (kind) =>
        kind === section &&
        (kind !== 'vhosts' || session.isAdministrator) &&
        (kind !== 'policies' || hasTag('policymaker')),
    ),
  );
  let isAdding = $state(false);

  /** The API has two spellings for the part of a list that is in one vhost. */
  const within = (list: string): string => (everyVhost ? list : apiPath(list, vhost));
  const under = (list: string): string => (everyVhost ? list : apiPath('vhosts', vhost, list));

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
  <Overview seesNode={hasTag('monitoring')} />
{:else if section === 'queues'}
  <QueueList path={within('queues')} {actions} />
  {#if isAdding}<QueueDialog {vhost} {onclose} ondone={changed} />{/if}
{:else if section === 'exchanges'}
  <ExchangeList path={within('exchanges')} {actions} />
  {#if isAdding}<ExchangeDialog {vhost} {onclose} ondone={changed} />{/if}
{:else if section === 'bindings'}
  <BindingList label={t('manage.section.bindings')} path={within('bindings')} {actions} />
  {#if isAdding}<BindingDialog {vhost} {onclose} ondone={changed} />{/if}
{:else if section === 'connections'}
  <ConnectionList path={under('connections')} {actions} />
{:else if section === 'channels'}
  <ChannelList path={under('channels')} {actions} />
{:else if section === 'consumers'}
  <ConsumerList path={within('consumers')} {actions} />
{:else if section === 'vhosts'}
  <VhostList isAdministrator={session.isAdministrator} actions={add} />
  {#if isAdding}<VhostForm {onclose} />{/if}
{:else if section === 'users'}
  <UserList self={session.status.user.name} actions={add} />
  {#if isAdding}<UserForm {onclose} />{/if}
{:else if section === 'permissions'}
  <PermissionList path={under('permissions')} {actions} />
  <PermissionList path={under('topic-permissions')} preset={{ vhost }} isTopic />
  {#if isAdding}<PermissionForm preset={{ vhost }} isNew {onclose} />{/if}
{:else if section === 'policies'}
  <PolicyList
    path={within('policies')}
    operatorPath={within('operator-policies')}
    isPolicymaker={hasTag('policymaker')}
    isAdministrator={session.isAdministrator}
    {actions}
  />
  {#if isAdding}<PolicyForm {vhost} {onclose} />{/if}
{:else if section === 'definitions'}
  <Definitions />
{:else}
  <Log />
{/if}
