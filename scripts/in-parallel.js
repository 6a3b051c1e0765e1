// Runs each argument as a command, all at once and on any system's shell, and fails if any of them does.
import { spawn } from 'node:child_process';

for (const command of process.argv.slice(2)) {
  spawn(command, { shell: true, stdio: 'inherit' }).on('exit', (code) => {
    if (code === 0) return;
    console.error(`Failed: ${command}`);
    process.exitCode = 1;
  });
}
