<script lang="ts">
  import { api, href, resource } from '../../api/index.ts';
  import { preferences, t } from '../../i18n/index.ts';
  import { Notice } from '../../ui/index.ts';
  import Prose from '../Prose.svelte';

  const exams = resource(() => api('GET /warren/exams', { query: { language: preferences.activeLanguage } }));
</script>

<section class="stack" aria-labelledby="exams">
  <div class="row wrap heading">
    <h2 id="exams">{t('exams.title')}</h2>
    <p class="muted">{t('exams.about')}</p>
  </div>
  {#if exams.error}<Notice tone="bad">{exams.error}</Notice>{/if}
  <ul class="plain-list">
    {#each exams.value ?? [] as exam (exam.id)}
      <li>
        <a class="card stack tight" href={href(['learn', 'exams', exam.id])}>
          <!-- An exam may have the title of a lesson. -->
          <span class="visually-hidden">{t('exams.one')}</span>
          <strong>{exam.title}</strong>
          <span class="muted"><Prose text={exam.summary} inline /></span>
        </a>
      </li>
    {/each}
  </ul>
</section>

<style>
  .heading {
    align-items: baseline;
    gap: 2px 12px;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(260px, 1fr));
    gap: 12px;
  }
  a {
    position: relative;
    height: 100%;
    color: inherit;
    text-decoration: none;
    transition: border-color 120ms;
  }
  a:hover {
    border-color: var(--accent-line);
  }
</style>
