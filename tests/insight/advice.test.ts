import { followAdvice, inProcess } from './advice/follow.ts';
import { rows } from './advice/index.ts';

for (const row of rows.filter(({ isSlow }) => !isSlow)) followAdvice(row, inProcess);
