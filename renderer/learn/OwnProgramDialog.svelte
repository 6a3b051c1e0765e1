<script lang="ts">
  import { untrack } from 'svelte';
  import type { LessonStatus } from '#tutorials/contract';
  import CodeView from '../ui/code/CodeView.svelte';
  import { t } from '../i18n/index.ts';
  import { Dialog, Select } from '../ui/index.ts';

  interface Props {
    status: LessonStatus;
    onchoose: (actor: string) => Promise<void>;
    onclose: () => void;
  }

  const { status, onchoose, onclose }: Props = $props();

  const names = untrack(() =>
    status.actors.toSorted((a, b) => b.actor.kind.localeCompare(a.actor.kind)).map(({ actor }) => actor.name),
  );
  let actor = $state(names[0] ?? '');
</script>

<Dialog
  title={t('learn.useMyCode')}
  description={t('learn.own.description')}
  width={920}
  submitLabel={t('learn.own.submit')}
  onsubmit={() => onchoose(actor)}
  {onclose}
>
  <Select label={t('learn.own.actor')} bind:value={actor} options={names.map((value) => ({ value, label: value }))} />
  <div class="sample"><CodeView vhost={status.vhost} {actor} /></div>
</Dialog>

<style>
  .sample {
    height: min(376px, 50vh);
    margin: -8px -10px;
  }
</style>
