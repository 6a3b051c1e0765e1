import type { Catalogue } from '../catalogue.ts';

export const coach: Catalogue['coach'] = {
  title: '教练',
  kinds: {
    error: '错误',
    loss: '丢失',
    note: '提示',
  },
  empty: '目前一切正常',
  emptyBody: 'Broker 拒绝请求或消息丢失时，教练会在这里说明原因。可以试试用一个没有绑定的路由键发布消息。',
  showMuted: '显示已静音的（{{count}}）',
  muted: '已静音',
  mute: '静音',
  unmute: '取消静音',
  dismiss: '移除',
  times: '次数：{{count}}',
  reply: '客户端收到的响应',
  howToFix: '解决办法：',
  setting: '设置',
  current: '现有的',
  requested: '请求的',
  absent: '未设置',
  showQueue: '队列 `{{name}}`',
  showExchange: '交换机 `{{name}}`',
  pages: { connect: '打开“连接”页面', manage: '管理用户' },
  lesson: '打开相关课程',
  fixes: {
    'declare-queue': '创建持久队列“{{queue}}”',
    'declare-exchange': '创建“{{exchange}}”并配上队列',
    bind: '用“{{routingKey}}”绑定“{{queue}}”',
  },
  fixTerms: {
    'declare-queue': '按钮创建的是不带参数的持久队列。之后程序声明它时，设置必须与此一致。',
    'declare-exchange':
      '按钮会创建一个持久的扇出交换机，并绑定持久队列“{{queue}}”。之后程序声明该交换机时，也必须是持久的扇出交换机。',
  },
  over: '已结束',
  fixed: '已完成，请重新运行你的程序。',
  readiness: {
    title: '可以上生产环境了吗？',
    rabbit: '在默认配置的 RabbitMQ 4.3 上',
    clear: '在这个虚拟主机里，没有发现会被拒绝或需要插件的用法。',
    severity: {
      refused: '会被拒绝',
      plugin: '需要插件',
      differs: '行为不同',
    },
    items: {
      'transient-queue': '既不持久也不独占的队列。请声明为持久队列；如果队列还在，要先删除，其中的消息会一并丢失。',
      'master-locator':
        '队列带有 `x-queue-master-locator`，或策略带有 `queue-master-locator`。请删除队列后不带这个参数重新声明，并从策略中去掉这个键。',
      'topic-wildcards':
        '含有两个以上 `#` 的主题绑定，从 4.3.5 起会被拒绝。请解绑，再用不超过两个 `#` 的键重新绑定：`#.#` 与 `#` 匹配的内容相同。',
      pattern:
        '策略或用户权限的正则表达式里含有 `\\u`、`[]` 或 `[^]`。请改用其他写法；“导出与接入”页的导出功能可以代为改写。',
      'global-prefetch': '全局预取。RabbitMQ 会把它分别应用到每个消费者。请把 `global` 设为 false。',
      'small-frame-max': '`frame_max` 小于 8192。请升级客户端，或调大它的 `frame_max`。',
      'delayed-exchange':
        '`x-delayed-message` 的插件已归档。请删除这个交换机，改为发布到一个带 `x-message-ttl` 和 `x-dead-letter-exchange`、且没有消费者的队列。',
      'hash-exchange': '`x-consistent-hash` 需要启用 `rabbitmq_consistent_hash_exchange`。',
      'local-random-exchange': '在集群中，`x-local-random` 只路由到生产者所连节点上的队列，所以每个节点都要有队列。',
      'guest-login': '以 `guest` 登录，这只在 Broker 所在的机器上可行。请改用自己创建的用户。',
    },
    restart: '如果 Broker 现在重启',
  },
  restart: {
    nothingLost: '不会丢失任何东西。',
    queue: '队列',
    outcome: '队列本身',
    kept: '保留的消息',
    lost: '丢失的消息',
    survives: '保留',
    goes: '丢失',
    exchanges: '丢失的交换机：{{names}}',
    bindings: '丢失的绑定：{{count}} 个',
    connections: '断开的连接：{{count}} 个',
  },
  more: '另有 {{count}} 项',
};
