<script lang="ts">
  import type { Preferences } from '#broker/contract';
  import { session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { attempt, Select } from '../ui/index.ts';

  const languages = $derived([
    { value: 'auto', label: t('settings.look.auto') },
    { value: 'en', label: 'English' },
    { value: 'zh-CN', label: '简体中文' },
  ] as const);
  const themes = $derived(
    (['auto', 'light', 'dark'] as const).map((value) => ({ value, label: t(`settings.look.${value}`) })),
  );

  function save(change: Partial<Preferences>): void {
    void attempt(() => session.savePreferences(change));
  }
</script>

<div class="columns">
  <Select
    label={t('settings.look.language')}
    options={languages}
    value={preferences.language}
    onchange={(language: Preferences['language']) => save({ language })}
  />
  <Select
    label={t('settings.look.theme')}
    options={themes}
    value={preferences.theme}
    onchange={(theme: Preferences['theme']) => save({ theme })}
  />
</div>
