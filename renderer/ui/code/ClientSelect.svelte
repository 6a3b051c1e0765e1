<script lang="ts">
  import { SAMPLE_CLIENTS, type SampleClient } from '#tutorials/contract';
  import { session } from '../../api/index.ts';
  import { preferences, t } from '../../i18n/index.ts';
  import { attempt, Select } from '../index.ts';

  const NAMES = {
    amqplib: 'Node.js · amqplib',
    pika: 'Python · pika',
    java: 'Java',
    spring: 'Spring Boot',
    'java-amqp10': 'Java · AMQP 1.0',
    'python-amqp10': 'Python · AMQP 1.0',
  };

  /** People write in one language, so the choice is kept, and holds wherever code is shown. */
  function choose(client: SampleClient): void {
    void attempt(() => session.savePreferences({ client }));
  }
</script>

<Select
  label={t('code.client')}
  hideLabel
  bind:value={() => preferences.client, choose}
  options={SAMPLE_CLIENTS.map((value) => ({ value, label: NAMES[value] }))}
/>
