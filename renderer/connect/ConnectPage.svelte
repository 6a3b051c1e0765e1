<script lang="ts">
  import { session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import Addresses from './Addresses.svelte';
  import Arrivals from './Arrivals.svelte';
  import Snippets from './Snippets.svelte';
</script>

<div class="page">
  <header class="stack tight">
    <h1>{t('connect.title')}</h1>
    <p class="muted">{t('connect.lead')}</p>
  </header>
  <div class="halves">
    <div class="stack">
      {#key session.vhost}<Arrivals />{/key}
      <Addresses />
    </div>
    <Snippets />
  </div>
</div>

<style>
  .halves {
    display: grid;
    grid-template-columns: minmax(0, 430px) minmax(0, 960px);
    gap: 16px;
    align-items: start;
  }
  @media (width < 1100px) {
    .halves {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
