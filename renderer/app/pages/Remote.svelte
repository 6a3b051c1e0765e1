<script lang="ts">
  import { ATTACHED } from '../../api/index.ts';
  import RemotePage from '../../remote/RemotePage.svelte';
  import Workbench from '../workbench/Workbench.svelte';
</script>

<RemotePage>
  {#snippet workbench(vhost)}<Workbench {vhost} source={ATTACHED} />{/snippet}
</RemotePage>
