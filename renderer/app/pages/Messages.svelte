<script lang="ts">
  import MessagePanel from '../../inspector/MessagePanel.svelte';
  import MessagesPage from '../../messages/MessagesPage.svelte';
</script>

<MessagesPage>
  {#snippet inspector(vhost, id, open)}<MessagePanel {vhost} {id} onopen={open} onclose={() => open()} />{/snippet}
</MessagesPage>
