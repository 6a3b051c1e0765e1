<script lang="ts">
  import LearnPage from '../../learn/LearnPage.svelte';
  import Workbench from '../workbench/Workbench.svelte';
</script>

<LearnPage>
  {#snippet workbench(vhost, onready, editor)}<Workbench {vhost} {onready} drawer={{ editor }} />{/snippet}
  {#snippet canvas(vhost)}<Workbench {vhost} drawer={{ isHidden: true }} />{/snippet}
</LearnPage>
