<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../i18n/index.ts';

  interface Props {
    name: 'look' | 'ports' | 'plugins' | 'access' | 'data' | 'reset';
    children: Snippet;
  }

  const { name, children }: Props = $props();
</script>

<section class="card" aria-labelledby="settings-{name}">
  <div>
    <h2 id="settings-{name}">{t(`settings.${name}.title`)}</h2>
    <p class="small muted">{t(`settings.${name}.help`)}</p>
  </div>
  <div class="stack tight">{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: 270px minmax(0, 1fr);
    gap: 28px;
    align-items: center;
    max-width: 980px;
  }
  @media (width < 800px) {
    section {
      grid-template-columns: minmax(0, 1fr);
      gap: 10px;
    }
  }
</style>
