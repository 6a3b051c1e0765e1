<script lang="ts">
  import { route, session } from '../api/index.ts';
  import type { FindingTarget } from '../coach/findings.ts';
  import { t } from '../i18n/index.ts';
  import Workbench from './Workbench.svelte';

  const target = $derived.by((): FindingTarget | undefined => {
    const { query } = route;
    if (query.has('message')) return { kind: 'message', id: Number(query.get('message')) };
    const kind = (['queue', 'exchange', 'client'] as const).find((name) => query.has(name));
    return kind && { kind, id: query.get(kind) ?? '' };
  });
</script>

<h1 class="visually-hidden">{t('app.pages.live')}</h1>
<Workbench vhost={session.chosenVhost} {target} />
