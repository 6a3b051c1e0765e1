<script lang="ts">
  import type { ApiConnection } from '#broker/contract';
  import type { LessonSummary } from '#tutorials/contract';
  import { api, navigate, preferences, resource, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import Finder from '../ui/Finder.svelte';
  import type { MenuItem } from '../ui/index.ts';
  import { PAGES } from './pages.ts';

  interface Props {
    onclose: () => void;
  }

  type Named = { name: string; vhost: string };

  const { onclose }: Props = $props();

  /** Each list loads by itself, so one that is slow, or not this user's to see, holds up no other. */
  function listed<Row>(url: string, columns: (keyof Row & string)[], toItem: (row: Row) => MenuItem): () => MenuItem[] {
    const rows = resource(() => api.get<Row[]>(url, { columns: columns.join(), language: preferences.activeLanguage }));
    return () => rows.value?.map(toItem) ?? [];
  }

  function onCanvas(kind: 'queue' | 'exchange'): (row: Named) => MenuItem {
    return ({ name, vhost }) => ({
      label: name,
      hint: `${t(`live.kinds.${kind}`)} · ${vhost}`,
      run: () => navigate(['live', vhost], { [kind]: name }),
    });
  }

  const lists = [
    listed('/api/queues', ['name', 'vhost'], onCanvas('queue')),
    listed('/api/exchanges', ['name', 'vhost'], onCanvas('exchange')),
    listed<ApiConnection>(
      '/api/connections',
      ['name', 'vhost', 'user_provided_name'],
      ({ name, vhost, user_provided_name: given }) => ({
        label: given ?? name,
        hint: `${t('app.palette.connection')} · ${vhost}`,
        run: () => navigate(['manage', 'connections', name]),
      }),
    ),
    listed<Named>('/api/users', ['name'], ({ name }) => ({
      label: name,
      hint: t('app.palette.user'),
      run: () => navigate(['manage', 'users', name]),
    })),
    listed<Named>('/api/policies', ['name', 'vhost'], ({ name, vhost }) => ({
      label: name,
      hint: `${t('app.palette.policy')} · ${vhost}`,
      run: () => navigate(['manage', 'policies', vhost, name]),
    })),
    listed<LessonSummary>('/api/warren/lessons', ['id', 'title'], ({ id, title }) => ({
      label: title,
      hint: t('app.palette.lesson'),
      run: () => navigate(['learn', id]),
    })),
  ];

  const items = $derived([
    ...PAGES.map(({ id, icon, perVhost }) => ({
      label: t(`app.pages.${id}`),
      icon,
      hint: t('app.palette.page'),
      run: () => navigate(perVhost ? [id, session.vhost] : [id]),
    })),
    ...session.vhosts.map((name) => ({ label: name, hint: t('app.vhost'), run: () => navigate(['live', name]) })),
    ...lists.flatMap((list) => list()).filter(({ label }) => label !== ''),
  ]);
</script>

<Finder title={t('app.palette.open')} {items} {onclose} />
