<script lang="ts">
  import { href, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { PAGES, type Page } from './pages.ts';

  interface Props {
    current: Page | undefined;
  }

  const { current }: Props = $props();
</script>

<nav aria-label={t('app.navigation')}>
  {#each PAGES as page (page.id)}
    <a
      href={href(page.perVhost ? [page.id, session.vhost] : [page.id])}
      aria-current={page === current ? 'page' : undefined}
    >
      <page.icon size={19} strokeWidth={1.8} aria-hidden="true" />
      {t(`app.pages.${page.id}`)}
    </a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 3px;
    padding: 8px 4px;
    overflow-y: auto;
    border-right: 1px solid var(--border);
    background: var(--surface);
  }
  a {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 3px;
    padding: 8px 0 6px;
    border-radius: 10px;
    color: var(--muted);
    font-size: 10.5px;
    font-weight: 520;
    line-height: 1.25;
    text-align: center;
    text-decoration: none;
  }
  a:hover {
    background: var(--sunken);
  }
  a[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 620;
  }
</style>
