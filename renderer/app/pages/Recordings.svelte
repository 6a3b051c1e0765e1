<script lang="ts">
  import MessagePanel from '../../inspector/MessagePanel.svelte';
  import RecordingsPage from '../../recordings/RecordingsPage.svelte';
</script>

<RecordingsPage>
  {#snippet inspector(source, vhost, id, open)}
    <MessagePanel {source} {vhost} {id} onopen={open} onclose={() => open()} />
  {/snippet}
</RecordingsPage>
