<script lang="ts">
  import LearnPage from '../../learn/LearnPage.svelte';
  import Workbench from '../workbench/Workbench.svelte';
</script>

<LearnPage>
  {#snippet workbench(vhost, onready)}<Workbench {vhost} {onready} />{/snippet}
</LearnPage>
