<script lang="ts">
  import { ATTACHED, route } from '../../api/index.ts';
  import RemotePage from '../../remote/RemotePage.svelte';
  import { targetOf } from '../workbench/target.ts';
  import Workbench from '../workbench/Workbench.svelte';

  const target = $derived(targetOf(route.query));
</script>

<RemotePage>
  {#snippet workbench(vhost)}<Workbench {vhost} source={ATTACHED} {target} />{/snippet}
</RemotePage>
