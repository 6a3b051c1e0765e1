declare module 'cross-spawn' {
  import type { spawn as s, spawnSync } from 'node:child_process';
  const spawn: typeof s & { sync: typeof spawnSync };
  export default spawn;
}
