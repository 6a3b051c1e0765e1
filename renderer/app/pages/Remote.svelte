<script lang="ts">
  import RemotePage from '../../remote/RemotePage.svelte';
  import Workbench from '../workbench/Workbench.svelte';
</script>

<RemotePage>
  {#snippet workbench(vhost)}<Workbench {vhost} remote />{/snippet}
</RemotePage>
