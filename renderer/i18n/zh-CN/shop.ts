import type { Catalogue } from '../catalogue.ts';

export const shop: Catalogue['shop'] = {
  title: '示例商店',
  start: '启动示例商店',
  stop: '停止商店',
  resume: '重新启动商店',
  remove: '移除商店',
  removeBody: '商店的内置客户端、队列和交换机都会被删除，其中的消息也一并删除。',
  find: '查找订单 {{order}}',
  hint: '提示',
  answer: '答案',
  clues: {
    task: '这个商店有个缺陷：订单 {{order}} 已付款，却始终没有发货。找到这个订单，查看它的链路。',
    hint: '把它的链路和订单 2 的比一比，再打开它的最后一条消息，查看“原因”。',
    answer:
      '`{{queue}}` 用 `*.*` 绑定到 `{{exchange}}`，只匹配恰好两个单词，而 `{{routingKey}}` 有三个单词。请改用 `#` 绑定。',
    fixed: '已修复：`{{routingKey}}` 的新订单会进入 `{{queue}}`。',
  },
};
