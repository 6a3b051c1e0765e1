<script lang="ts">
  import { USER_TAGS, type ApiUser } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, navigate, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Checkbox, Dialog, TextField } from '../../ui/index.ts';
  import { word } from '../columns.ts';
  import { changed, checkIsNew } from '../live-data.svelte.ts';

  interface Props {
    /** The form edits this one, or else makes a new one. */
    user?: ApiUser;
    onclose: () => void;
  }

  const { user, onclose }: Props = $props();

  const draft = $state(untrack(() => ({ name: user?.name ?? '', tags: user?.tags ?? [], password: '' })));

  function setTag(tag: string, isOn: boolean): void {
    draft.tags = [...draft.tags.filter((other) => other !== tag), ...(isOn ? [tag] : [])];
  }

  async function submit(): Promise<void> {
    const { name, tags, password } = draft;
    if (!user) await checkIsNew(urlOf('GET /users/:user', { user: name }));
    // As in RabbitMQ, a user saved with neither a password nor its hash would lose the password.
    await api('PUT /users/:user', {
      user: name,
      body: user && password === '' ? { ...user, tags } : { tags, password },
    });
    changed();
    if (!user) navigate(['manage', 'users', name]);
  }
</script>

<Dialog title={user ? t('manage.editNamed', { name: user.name }) : t('manage.add.users')} {onclose} onsubmit={submit}>
  {#if !user}<TextField label={word('name')} required autocomplete="off" bind:value={draft.name} />{/if}
  <TextField
    label={word('password')}
    type="password"
    autocomplete="new-password"
    required={!user}
    help={user && t('manage.users.keepPassword')}
    bind:value={draft.password}
  />
  <fieldset class="stack tight">
    <legend>{t('manage.users.tagsLegend')}</legend>
    {#each USER_TAGS as tag (tag)}
      <Checkbox
        label={tag}
        help={t(`manage.users.tag.${tag}`)}
        checked={draft.tags.includes(tag)}
        onchange={(isOn: boolean) => setTag(tag, isOn)}
      />
    {/each}
  </fieldset>
</Dialog>

<style>
  legend {
    margin-bottom: 6px;
    padding: 0;
    font-weight: 550;
  }
</style>
