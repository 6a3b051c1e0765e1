import type { Catalogue } from '../catalogue.ts';

export const flow: Catalogue['flow'] = {
  button: '链路',
  open: '消息 {{number}} 的链路',
  views: { tree: '树状图', waterfall: '瀑布图' },
  messages_one: '{{count}} 条消息',
  messages_other: '{{count}} 条消息',
  services_one: '{{count}} 个服务',
  services_other: '{{count}} 个服务',
  failures_one: '{{count}} 条异常结束',
  failures_other: '{{count}} 条异常结束',
  retries_one: '重试 {{count}} 次',
  retries_other: '重试 {{count}} 次',
  waited: '等待 {{time}}',
  worked: '处理 {{time}}',
  waiting: '等待',
  working: '处理',
  failed: '处理未成功',
  undelivered: '未投递',
  delivered: '已投递',
  outcomes: { requeued: '重新入队', moved: '已移动', released: '已释放' },
  links: { reply: '应答', celery: 'Celery 任务', traceparent: '追踪上下文', held: '由未确认消息推断' },
  reasons: {
    reply: '它发往消息 {{parent}} 的 reply_to，且 correlation_id 相同。',
    celery: '它的 Celery 消息头表明，消息 {{parent}} 是它的父任务或上一次尝试。',
    traceparent: '它与消息 {{parent}} 的追踪上下文相同，且其中没有其他投递与之相符。',
    held: '发布它时，发布方只持有消息 {{parent}} 这一条未确认消息。',
  },
  alone:
    '没有发现与它相关的其他消息。Warren 依据 `traceparent`、应答的 `reply_to` 和 `correlation_id`，或发布方恰好只持有一条未确认消息来建立关联，从不猜测。',
  gaps: {
    untraced: '链路可能不完整：流量过大，部分消息只做了计数。',
    forgotten: '这条链路的部分消息已移出历史。',
    hidden: '这条链路中有你无权读取的消息。',
  },
  firehose: 'RabbitMQ 的 Firehose 不含确认，因此只能依据追踪上下文和应答建立关联，也无法得知处理耗时。',
  omitted: '过长的历程省略了中间部分，这里的耗时和重试次数不包含它们。',
};
