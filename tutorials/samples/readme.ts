import type { Language, SampleProject } from '../contract/index.ts';
import { takesArguments } from './calls.ts';
import { needsPlugin, type Program } from './programs.ts';

const EN = {
  title: 'A scene from Warren',
  needs: {
    amqplib: 'Node.js 20',
    pika: 'Python 3 and pip',
    java: 'Java 17 and Maven',
    spring: 'Java 17 and Maven',
    'java-amqp10': 'Java 17 and Maven',
    'python-amqp10': 'Python 3.10 and pip',
  },
  install: (needs: string) => `Install. This needs ${needs}, or later versions.`,
  rebuild: 'Run it again after each change to the code.',
  setup: 'Declare the exchanges, queues and bindings.',
  receive: 'Start the receivers, each in a terminal of its own. Ctrl+C stops one.',
  send: 'Run the senders, one after the other.',
  play: 'Run these when the lesson says so, under "Use my code".',
  arguments: 'These take two optional arguments, a count and a routing key:',
  broker:
    'The programs connect to the vhost that they were saved from. Set `AMQP_URL` for another one, or for RabbitMQ: `amqp://guest:guest@localhost:5672/%2F`.',
  aside:
    'When a receiver connects to Warren, the built-in consumer of the same name stops, so that the two do not take turns. Bring it back in the lesson, or start it on the canvas.',
  unnamed:
    'This client cannot name its connection, so stop the built-in consumer yourself, or the two take turns. In a lesson, "Use my code" does that.',
  password: 'Put your password in place of `PASSWORD` before you begin, or set `AMQP_URL`.',
  plugin: 'On RabbitMQ, this scene needs the plugin for each of these exchange types:',
};

const ZH: typeof EN = {
  title: '来自 Warren 的场景',
  needs: {
    amqplib: 'Node.js 20',
    pika: 'Python 3 和 pip',
    java: 'Java 17 和 Maven',
    spring: 'Java 17 和 Maven',
    'java-amqp10': 'Java 17 和 Maven',
    'python-amqp10': 'Python 3.10 和 pip',
  },
  install: (needs) => `安装。需要 ${needs}，更高版本也可以。`,
  rebuild: '每次修改代码后都要重新执行。',
  setup: '声明交换机、队列和绑定。',
  receive: '启动接收程序，每个程序单独开一个终端。按 Ctrl+C 停止。',
  send: '依次运行发送程序。',
  play: '按照课程中“用我的代码”列出的步骤运行这些程序。',
  arguments: '下列程序接受两个可选参数，依次是消息条数和路由键：',
  broker:
    '程序默认连接保存项目时所在的虚拟主机。要连接其他虚拟主机或 RabbitMQ，请设置 `AMQP_URL`，例如 `amqp://guest:guest@localhost:5672/%2F`。',
  aside:
    '接收程序连上 Warren 后，同名的内置消费者会自动停止，以免两者轮流收消息。之后可以在课程里换回它，或在画布上重新启动它。',
  unnamed: '这个客户端不能给连接命名，所以请自己停掉内置消费者，以免两者轮流收消息。在课程里，点“用我的代码”即可。',
  password: '开始之前，请把 `PASSWORD` 换成你的密码，或者设置 `AMQP_URL`。',
  plugin: '在 RabbitMQ 上，这个场景需要下列交换机类型的插件：',
};

/** Lists the commands in the order in which they work. A project's first files are its programs, in their order. */
export function readme(
  project: SampleProject,
  programs: readonly Program[],
  language: Language,
  hasPassword: boolean,
): string {
  const words = language === 'en' ? EN : ZH;
  const { client, install, files, plan } = project;
  const filesOf = (isWanted: (program: Program) => boolean): SampleProject['files'] =>
    files.filter((_, index) => programs[index] && isWanted(programs[index]));
  const commands = (isWanted: (program: Program) => boolean): string[] =>
    filesOf(isWanted).flatMap(({ run }) => run ?? []);
  const receivers = commands(({ actor }) => actor?.kind === 'consumer');
  const runs: [string, string[]][] = plan
    ? [
        [words.setup, commands(({ actor }) => !actor)],
        [words.play, commands(({ actor }) => actor?.name === programs[0]?.actor?.name)],
      ]
    : [
        [words.setup, commands(({ actor }) => !actor)],
        [words.receive, receivers],
        [words.send, commands(({ actor }) => actor?.kind === 'producer')],
      ];
  const installing = [words.install(words.needs[client]), client === 'spring' ? words.rebuild : ''].join(' ').trim();
  const steps = [[installing, [install]] as const, ...runs]
    .filter(([, lines]) => lines.length > 0)
    .map(([text, lines], index) => `**${index + 1}.** ${text}\n\n${lines.map((line) => `    ${line}`).join('\n')}`);
  const listed = (lead: string, items: string[]): string | false =>
    items.length > 0 && `${lead} ${[...new Set(items)].map((item) => `\`${item}\``).join(', ')}`;
  const types = programs.flatMap(({ topology }) => topology.exchanges.map(({ type }) => type));
  const paragraphs = [
    `# ${words.title}`,
    words.broker,
    !hasPassword && words.password,
    listed(words.plugin, types.filter(needsPlugin)),
    ...steps,
    listed(
      words.arguments,
      filesOf(takesArguments).map(({ path }) => path.split('/').at(-1) ?? path),
    ),
    receivers.length > 0 && (client === 'python-amqp10' ? words.unnamed : words.aside),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
