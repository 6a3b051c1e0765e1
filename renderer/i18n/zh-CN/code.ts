import type { Catalogue } from '../catalogue.ts';

export const code: Catalogue['code'] = {
  title: '代码',
  client: '客户端库',
  file: '文件',
  save: '保存为项目',
  install: '安装',
  run: '运行',
  password: '请把 PASSWORD 换成你的密码。',
};
