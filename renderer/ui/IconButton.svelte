<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Button from './Button.svelte';

  type Props = ComponentProps<typeof Button>;

  const props: Props & Required<Pick<Props, 'icon' | 'label'>> = $props();
</script>

<Button variant="ghost" size="small" {...props} />
