<script lang="ts">
  const { name }: { name: string } = $props();

  /** Replicas of a service differ only at the end, so a name that does not fit is cut before that. */
  const [, start = '', end = ''] = $derived(/^(.{6,}?)([-_.:#]?\w{1,3})$/u.exec(name) ?? [name, name]);
</script>

<strong><span class="truncate">{start}</span>{end}</strong>

<style>
  strong {
    display: flex;
    min-width: 0;
    white-space: pre;
  }
  span {
    white-space: pre;
  }
</style>
