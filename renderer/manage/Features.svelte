<script lang="ts">
  import type { Arguments } from '#broker/contract';
  import { Badge } from '../ui/index.ts';
  import { argumentsLine } from './arguments-text.ts';
  import { word } from './columns.ts';

  /** Shows a badge for each setting that sets a queue or an exchange apart. */
  interface Props {
    of: {
      durable: boolean;
      auto_delete: boolean;
      exclusive?: boolean;
      internal?: boolean;
      arguments: Arguments;
      policy?: string | null;
    };
  }

  const { of }: Props = $props();

  const MOST_NAMED = 2;

  // The type has a column of its own.
  const named = $derived(Object.entries(of.arguments).filter(([name]) => name !== 'x-queue-type'));
</script>

<span class="row wrap">
  {#if of.durable}<Badge>{word('durable')}</Badge>{/if}
  {#if of.auto_delete}<Badge tone="warn">{word('autoDelete')}</Badge>{/if}
  {#if of.exclusive}<Badge tone="warn">{word('exclusive')}</Badge>{/if}
  {#if of.internal}<Badge tone="info">{word('internal')}</Badge>{/if}
  {#each named.slice(0, MOST_NAMED) as [name, value] (name)}
    <Badge tone="info" title={argumentsLine({ [name]: value })}>
      <span class="truncate name">{name.replace(/^x-/, '')}</span>
    </Badge>
  {/each}
  {#if named.length > MOST_NAMED}
    <Badge tone="info" title={argumentsLine(Object.fromEntries(named.slice(MOST_NAMED)))}>
      +{named.length - MOST_NAMED}
    </Badge>
  {/if}
  {#if of.policy}<Badge tone="accent" title={of.policy}>
      <span class="truncate name">{word('policy')} · {of.policy}</span>
    </Badge>{/if}
</span>

<style>
  span {
    gap: 4px;
  }
  .name {
    max-width: 150px;
  }
</style>
