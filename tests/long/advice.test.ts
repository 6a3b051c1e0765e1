import { followAdvice, inProcess } from '../insight/advice/follow.ts';
import { rows } from '../insight/advice/index.ts';

for (const row of rows.filter(({ isSlow }) => isSlow)) followAdvice(row, inProcess);
