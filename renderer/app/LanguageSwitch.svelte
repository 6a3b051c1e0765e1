<script lang="ts">
  import Languages from '@lucide/svelte/icons/languages';
  import { session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { Button } from '../ui/index.ts';

  const other = $derived(preferences.activeLanguage === 'en' ? 'zh-CN' : 'en');
</script>

<Button variant="ghost" icon={Languages} lang={other} onclick={() => session.savePreferences({ language: other })}>
  {t('app.switchLanguage')}
</Button>
