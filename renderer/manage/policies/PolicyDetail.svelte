<script lang="ts">
  import type { ApiPolicy, PolicySubject } from '#broker/contract';
  import { urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button, type Column } from '../../ui/index.ts';
  import { deletePolicy } from '../actions.ts';
  import { argumentFacts } from '../arguments-text.ts';
  import { textColumn, word } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import { objectHref } from '../links.ts';
  import ServerTable from '../ServerTable.svelte';
  import PolicyForm from './PolicyForm.svelte';

  interface Props {
    vhost: string;
    name: string;
  }

  const { vhost, name }: Props = $props();

  const url = $derived(urlOf('GET /policies/:vhost/:name', { vhost, name }));
  let isEditing = $state(false);
  const href = (subject: PolicySubject): string => objectHref(subject.kind, vhost, subject.name);
  const columns: Column<PolicySubject>[] = $derived([
    textColumn('name', 'name', (subject: PolicySubject) => subject.name, { href }),
    textColumn('kind', 'type', (subject: PolicySubject) => word(subject.kind)),
  ]);
</script>

<Detail section="policies" {url} title={(policy: ApiPolicy) => policy.name}>
  {#snippet actions(policy: ApiPolicy, leaveIf)}
    <Button onclick={() => (isEditing = true)}>{t('ui.edit')}</Button>
    <Button variant="danger" onclick={() => leaveIf(deletePolicy(policy))}>{t('ui.delete')}</Button>
  {/snippet}
  {#snippet children(policy: ApiPolicy)}
    <div class="cards">
      <Facts
        title={word('details')}
        facts={[
          [word('vhost'), vhost],
          [word('pattern'), policy.pattern],
          [word('applyTo'), t(`manage.policies.target.${policy['apply-to']}`)],
          [word('priority'), String(policy.priority)],
        ]}
      />
      <Facts title={word('definition')} facts={argumentFacts(policy.definition)} mono />
    </div>
    <ServerTable
      label={t('manage.policies.subjects')}
      url={urlOf('GET /policies/:vhost/:name/subjects', { vhost, name })}
      {columns}
      embedded
      key={(subject: PolicySubject) => [subject.kind, subject.name]}
      hint={t('manage.policies.noSubjects')}
    />
    {#if isEditing}<PolicyForm {vhost} {policy} onclose={() => (isEditing = false)} />{/if}
  {/snippet}
</Detail>
