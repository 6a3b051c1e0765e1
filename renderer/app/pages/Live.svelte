<script lang="ts">
  import { route, session } from '../../api/index.ts';
  import type { Target } from '../../canvas/state.svelte.ts';
  import { t } from '../../i18n/index.ts';
  import Workbench from '../workbench/Workbench.svelte';

  const target = $derived.by((): Target | undefined => {
    const { query } = route;
    if (query.has('message')) return { kind: 'message', id: Number(query.get('message')) };
    const kind = (['queue', 'exchange', 'client', 'consumer'] as const).find((name) => query.has(name));
    return kind && { kind, id: query.get(kind) ?? '' };
  });
</script>

<h1 class="visually-hidden">{t('app.pages.live')}</h1>
<Workbench vhost={session.chosenVhost} {target} />
