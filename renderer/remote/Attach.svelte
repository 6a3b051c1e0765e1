<script lang="ts">
  import type { RemoteAttachment } from '#broker/contract';
  import { api, href, navigate, reasonOf } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Notice, TextField } from '../ui/index.ts';
  import { firstVhost, leave } from './remote-api.ts';

  interface Props {
    attachment: RemoteAttachment | null;
    onchange: () => void;
  }

  const { attachment, onchange }: Props = $props();

  const draft = $state({ url: '', username: '', password: '' });
  let failure = $state<string>();
  let isBusy = $state(false);

  const isEncrypted = $derived(/^\s*https:/i.test(draft.url));
  const isOnThisMachine = $derived(/^\s*(http:\/\/)?(localhost|127\.0\.0\.1|\[::1])([:/]|$)/i.test(draft.url));
  const isExposed = $derived(draft.url !== '' && draft.password !== '' && !isEncrypted && !isOnThisMachine);

  async function attach(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    [isBusy, failure] = [true, undefined];
    try {
      const attached = await api('PUT /warren/remote', { body: draft });
      draft.password = '';
      onchange();
      navigate(['remote', firstVhost(attached)]);
    } catch (error) {
      failure = reasonOf(error);
    }
    isBusy = false;
  }
</script>

<section class="card stack" aria-label={t('remote.attach.title')}>
  <h2>{t('remote.attach.title')}</h2>
  <p class="muted">{t('remote.attach.about')}</p>
  {#if attachment}
    <Notice tone="good">{t('remote.attach.attached', { name: attachment.clusterName, url: attachment.url })}</Notice>
    <div class="row">
      <Button variant="primary" href={href(['remote', firstVhost(attachment)])}>{t('remote.attach.open')}</Button>
      <Button onclick={() => leave().then(onchange)}>{t('remote.leave')}</Button>
    </div>
  {:else}
    <form class="stack" onsubmit={attach}>
      <TextField
        label={t('remote.attach.url')}
        help={t('remote.attach.urlHelp')}
        placeholder="http://localhost:15673"
        required
        mono
        bind:value={draft.url}
      />
      <div class="columns">
        <TextField label={t('remote.username')} required autocomplete="off" bind:value={draft.username} />
        <TextField label={t('remote.password')} type="password" autocomplete="off" bind:value={draft.password} />
      </div>
      <p class="muted small">{t('remote.attach.privacy')}</p>
      {#if isExposed}<Notice tone="warn">{t('remote.attach.exposed')}</Notice>{/if}
      {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
      <div>
        <Button type="submit" variant="primary" disabled={isBusy}>
          {t(isBusy ? 'remote.attach.busy' : 'remote.attach.submit')}
        </Button>
      </div>
    </form>
  {/if}
</section>
