// Runs each argument as a command, all at once and on any system's shell, and fails if any of them does.
import { spawn } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';

for (const command of process.argv.slice(2)) {
  spawn(command, { shell: true, stdio: 'inherit' }).on('exit', (code) => {
    if (code === 0) return;
    console.error(`Failed: ${command}`);
    process.exitCode = 1;
  });
  // The first command takes longest, so the others give way to it.
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}
