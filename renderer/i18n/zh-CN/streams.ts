import type { Catalogue } from '../catalogue.ts';

export const streams: Catalogue['streams'] = {
  publishers: '流协议的生产者',
  subscriptions: '流协议的订阅',
  noPublishers: '没有流客户端向这里发布。“连接”页有示例程序。',
  noSubscriptions: '没有流客户端读取它。“连接”页有示例程序。',
  offsets: '已保存的偏移量',
  writers: '上一个发布编号',
  published: '已发布',
  confirmed: '已获发布确认',
  errored: '被拒收',
  consumed: '已投递',
  offset: '偏移量',
  lag: '落后',
  credit: '信用（消息块）',
  state: '状态',
  status: { up: '读取中', single_active: '当前活跃', waiting: '待命' },
};
