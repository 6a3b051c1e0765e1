<script lang="ts">
  import { t } from '../i18n/index.ts';
  import { Badge, Button } from '../ui/index.ts';
  import { setPaused } from './time-control.ts';

  interface Props {
    vhost: string;
  }

  const { vhost }: Props = $props();
</script>

<span class="row" style:flex="none" role="status">
  <Badge tone="warn" title={t('live.time.pausedHelp')}>{t('live.time.paused')}</Badge>
  <Button size="small" onclick={() => setPaused(vhost, false)}>{t('live.time.resumeDeliveries')}</Button>
</span>
