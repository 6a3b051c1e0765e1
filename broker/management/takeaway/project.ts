const NODES = [1, 2, 3];
/** The cluster's ports lie beside the usual ones, which Warren has. */
const amqpPort = (node: number): number => 5672 + node;
const httpPort = (node: number): number => 15_672 + node;

export interface ProjectFacts {
  vhost: string;
  username: string;
  password: string;
  cookie: string;
  plugins: string[];
}

function compose({ cookie }: ProjectFacts): string {
  const services = NODES.map(
    (node) => `  rabbit${node}:
    <<: *node
    hostname: rabbit${node}
    ports:
      - '127.0.0.1:${amqpPort(node)}:5672'
      - '127.0.0.1:${httpPort(node)}:15672'
`,
  );
  return `x-node: &node
  image: rabbitmq:4.3-management
  restart: unless-stopped
  environment:
    RABBITMQ_ERLANG_COOKIE: '${cookie}'
  volumes:
    - ./rabbitmq.conf:/etc/rabbitmq/conf.d/20-cluster.conf:ro
    - ./enabled_plugins:/etc/rabbitmq/enabled_plugins:ro
    - ./definitions.json:/etc/rabbitmq/definitions.json:ro

services:
${services.join('')}`;
}

function configuration(): string {
  return `cluster_formation.peer_discovery_backend = classic_config
${NODES.map((node) => `cluster_formation.classic_config.nodes.${node} = rabbit@rabbit${node}`).join('\n')}

# The definitions wait for every node, so that each quorum queue gets a replica on all of them.
cluster_formation.target_cluster_size_hint = ${NODES.length}
load_definitions = /etc/rabbitmq/definitions.json
`;
}

function readme({ vhost, username, password }: ProjectFacts): string {
  const rows = NODES.map(
    (node) =>
      `| rabbit${node} | amqp://${username}:${password}@localhost:${amqpPort(node)}/${encodeURIComponent(vhost)} | http://localhost:${httpPort(node)} |`,
  );
  return `# A three-node RabbitMQ cluster

    docker compose up

Log in as \`${username}\` with the password \`${password}\`, which was made for this export. There is no \`guest\`.
Other users of the vhost keep their passwords and permissions.

| Node | AMQP | Management |
| --- | --- | --- |
${rows.join('\n')}

The ports are open to this machine only. To watch the cluster, give a management address to "Attach to a running RabbitMQ"
in Warren. \`docker compose stop rabbit2\` shows what losing a node does. \`docker compose down -v\` deletes all its data.

To load the definitions into a RabbitMQ that you already have, run \`rabbitmqctl import_definitions definitions.json\`.
That also creates the login above, so take it out of the file first if you do not want it there.
`;
}

export function projectFiles(facts: ProjectFacts): Record<string, string> {
  return {
    'README.md': readme(facts),
    'compose.yaml': compose(facts),
    'rabbitmq.conf': configuration(),
    enabled_plugins: `[${facts.plugins.join(',')}].\n`,
  };
}
