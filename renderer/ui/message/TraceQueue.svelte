<script lang="ts">
  import type { VhostState } from '#broker/contract';
  import { unwatch, watch } from '../../api/watches.ts';
  import { t } from '../../i18n/index.ts';
  import { Checkbox } from '../index.ts';

  interface Props {
    vhostState: VhostState;
    queue: string;
  }

  const { vhostState, queue }: Props = $props();

  const { vhost, controls } = $derived(vhostState);
  const watching = $derived(controls.watches.find(({ kind, value }) => kind === 'queue' && value === queue));
</script>

<Checkbox
  label={t('messages.watch.queue')}
  help={t('messages.watch.help')}
  checked={watching !== undefined}
  onchange={() => (watching ? unwatch(vhost, watching) : watch(vhost, 'queue', queue))}
/>
