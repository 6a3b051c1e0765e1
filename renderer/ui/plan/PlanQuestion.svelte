<script lang="ts">
  import { Dialog } from '../index.ts';
  import PlanView from './PlanView.svelte';
  import { questions } from './question.svelte.ts';

  $effect(() => questions.current?.planning?.follow());
</script>

<svelte:window onhashchange={() => questions.current?.close()} />

{#each questions.current ? [questions.current] : [] as asking (asking)}
  <Dialog
    title={asking.title}
    description={asking.body}
    submitLabel={asking.action}
    danger
    onsubmit={() => asking.submit()}
    onclose={() => asking.close()}
  >
    {#if asking.planning}<PlanView planning={asking.planning} />{/if}
  </Dialog>
{/each}
