<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { Instruction, LessonStatus, StepView } from '#tutorials/contract';
  import { api, resource, session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import ClientSelect from '../ui/code/ClientSelect.svelte';
  import { saveProject } from '../ui/code/save-project.ts';
  import { Button, CodeBlock, Notice, Rich } from '../ui/index.ts';

  interface Props {
    step: StepView;
    status: LessonStatus;
    actor: string;
  }

  const { step, status, actor }: Props = $props();

  const vhost = $derived(status.vhost);
  // A challenge's program follows the learner's repair, which changes the actors' settings.
  const settings = $derived(JSON.stringify(status.actors.map((each) => ({ ...each.actor, running: false }))));
  const project = resource(async () => {
    const query = { client: preferences.client, actor };
    return settings ? api('GET /warren/code/:vhost', { vhost, query }) : undefined;
  });
  const isSpoken = $derived(status.actors.some((each) => each.actor.name === actor && each.actor.speaks));
  const programs = $derived(project.value?.files.filter((file) => file.actor === actor) ?? []);

  function pressOf({ control: id, values }: Extract<Instruction, { do: 'press' }>): string {
    const control = step.controls.find((each) => each.id === id);
    const choices = (control?.fields ?? []).map(({ name, label, options }) => {
      const choice = options?.find(({ value }) => value === values[name])?.label ?? values[name] ?? '';
      return `${label}: ${choice.replaceAll('`', '')}`;
    });
    const key = choices.length > 0 ? 'learn.own.pressWith' : 'learn.own.press';
    return t(key, { button: control?.label ?? id, choices: choices.join(', ') });
  }
</script>

<div class="row wrap">
  <div class="grow">
    {#if !isSpoken}<ClientSelect />{/if}
  </div>
  <Button icon={Download} onclick={() => saveProject(vhost, actor)}>{t('code.save')}</Button>
</div>
{#if project.error}
  <Notice tone="bad">{project.error}</Notice>
{:else if project.value?.plan}
  {const { steps, caveat } = $derived(project.value.plan)}
  {#if caveat}<Notice tone="info"><Rich key={`learn.own.${caveat}`} values={{ actor }} /></Notice>{/if}
  <ol class="small" aria-label={t('learn.own.plan')}>
    <li><Rich key="learn.own.install" values={{ command: project.value.install }} /></li>
    {#each steps as instruction, index (index)}
      <li>
        {#if instruction.do === 'run'}
          <Rich
            key="learn.own.run"
            values={{ command: programs.find(({ path }) => path === instruction.path)?.run ?? '' }}
          />
        {:else if instruction.do === 'press'}
          {pressOf(instruction)}
        {:else if instruction.do === 'reconnect'}
          <Rich key="learn.own.reconnect" values={{ actor: instruction.actor }} />
        {:else}
          {t(`learn.own.${instruction.do}`)}
        {/if}
      </li>
    {/each}
  </ol>
  {#if session.status.endpoint.password === null}<p class="small muted">{t('code.password')}</p>{/if}
  {#each programs as { path, code, language } (path)}
    <p class="small muted mono">{path.split('/').at(-1)}</p>
    <CodeBlock code={code.trimEnd()} {language} label={path} maxHeight="220px" copyBelow />
  {/each}
{/if}

<style>
  ol {
    display: grid;
    gap: 3px;
    margin: 0;
    padding-left: 20px;
    overflow-wrap: anywhere;
  }
</style>
