<script lang="ts">
  import { route, session } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { targetOf } from '../workbench/target.ts';
  import Workbench from '../workbench/Workbench.svelte';

  const target = $derived(targetOf(route.query));
</script>

<h1 class="visually-hidden">{t('app.pages.live')}</h1>
<Workbench vhost={session.chosenVhost} {target} />
