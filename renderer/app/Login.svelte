<script lang="ts">
  import { HttpError, reasonOf, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Notice, Rich, TextField } from '../ui/index.ts';
  import LanguageSwitch from './LanguageSwitch.svelte';

  let username = $state('');
  let password = $state('');
  let failure = $state<string>();

  async function logIn(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      await session.logIn({ username, password });
    } catch (error) {
      failure = error instanceof HttpError && error.status === 401 ? t('app.login.refused') : reasonOf(error);
    }
  }
</script>

<main class="page">
  <form class="card stack" onsubmit={logIn}>
    <div class="row">
      <img src="/icons/icon.svg" alt="" width="32" height="32" />
      <h1 class="grow">Warren</h1>
      <LanguageSwitch />
    </div>
    <p class="muted">{t('app.login.tagline')}</p>
    <TextField label={t('app.login.username')} autocomplete="username" required autofocus bind:value={username} />
    <TextField label={t('app.login.password')} type="password" autocomplete="current-password" bind:value={password} />
    {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
    <Button type="submit" variant="primary">{t('app.login.submit')}</Button>
    <p class="small muted"><Rich key="app.login.hint" /></p>
  </form>
</main>

<style>
  form {
    width: 350px;
    max-width: 100%;
    margin: auto;
    padding: 24px;
  }
</style>
