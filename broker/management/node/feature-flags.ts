import { ApiError } from '../../contract/index.ts';
import type { Broker } from '../../core/index.ts';
import { param } from '../access.ts';
import { replyRows } from '../replies/reply.ts';
import type { Routes, Services } from '../services.ts';

/** Only flags for what a client can use are listed. Those about RabbitMQ's storage and clustering would be untrue. */
const FEATURE_FLAGS = new Map([
  ['detailed_queues_endpoint', 'The path queues/detailed'],
  ['drop_unroutable_metric', 'A count of the unroutable messages that were dropped'],
  ['empty_basic_get_metric', 'A count of the gets that found a queue empty'],
  ['implicit_default_bindings', 'Every queue is bound to the default exchange by its name'],
  ['message_containers_deaths_v2', 'Dead-letter cycles are found from the order of deaths'],
  ['quorum_queue', 'Queues of type quorum'],
  ['rabbit_exchange_type_local_random', 'Exchanges of type x-local-random'],
  ['rabbitmq_4.0.0', 'Behaves as RabbitMQ has since 4.0'],
  ['rabbitmq_4.1.0', 'Behaves as RabbitMQ has since 4.1'],
  ['rabbitmq_4.2.0', 'Behaves as RabbitMQ has since 4.2'],
  ['rabbitmq_4.3.0', 'Behaves as RabbitMQ has since 4.3'],
  ['stream_filtering', 'Consumers of a stream can filter it'],
  ['stream_queue', 'Queues of type stream'],
  ['user_limits', 'Limits on the connections and channels of a user'],
  ['virtual_host_metadata', 'A description, tags and a default queue type for each vhost'],
]);

/** The phase is RabbitMQ 4.3's, and the state Warren's, which permits more for the sake of older tutorials. */
const DEPRECATED_FEATURES = [
  ['classic_queue_mirroring', 'removed', 'denied', 'Mirrored classic queues'],
  ['global_qos', 'denied_by_default', 'permitted', 'One prefetch for a whole channel'],
  ['management_metrics_collection', 'permitted_by_default', 'permitted', 'Counts and rates in the HTTP API'],
  ['queue_master_locator', 'denied_by_default', 'permitted', 'The setting queue-master-locator'],
  ['ram_node_type', 'removed', 'denied', 'Nodes that keep their definitions in memory alone'],
  ['transient_nonexcl_queues', 'denied_by_default', 'permitted', 'Queues that are neither durable nor exclusive'],
].map(([name, phase, state, desc]) => ({
  name,
  desc,
  deprecation_phase: phase,
  state,
  doc_url: '',
  provided_by: name === 'management_metrics_collection' ? 'rabbitmq_management_agent' : 'rabbit',
}));

const flagView = ([name, desc]: [string, string]): object => ({
  name,
  desc,
  doc_url: '',
  // None can be turned off.
  state: 'enabled',
  stability: 'required',
  require_level: 'hard',
  experiment_level: 'supported',
  callbacks: [],
  provided_by: 'rabbit',
});

function hasTransientQueues({ vhosts }: Broker): boolean {
  return [...vhosts.values()].some(({ queues }) =>
    [...queues.values()].some(({ durable, owner }) => !durable && !owner),
  );
}

export function addFeatureFlagRoutes(routes: Routes, { broker }: Services): void {
  routes.on('GET /feature-flags', (c) => replyRows(c, Array.from(FEATURE_FLAGS, flagView)));
  routes.on('PUT /feature-flags/:name/enable', (c) => {
    if (!FEATURE_FLAGS.has(param(c, 'name'))) throw new ApiError(400, 'unsupported');
  });

  routes.on('GET /deprecated-features', (c) => replyRows(c, DEPRECATED_FEATURES));
  // RabbitMQ looks for no other use. "Ready for production?" does.
  routes.on('GET /deprecated-features/used', (c) => {
    const used = DEPRECATED_FEATURES.filter(({ name }) => name === 'transient_nonexcl_queues');
    return replyRows(c, hasTransientQueues(broker) ? used : []);
  });
}
