import type { Command } from 'commander';
import { addSetupFlags } from './launch-flags.ts';
import type { RunOptions } from './run-command.ts';

const DETAILS = `
The command gets AMQP_URL, WARREN_HTTP_URL and WARREN_DATA_DIR, and its exit status is passed on.
Each plugin adds its address, such as MQTT_URL or WEB_STOMP_URL.

Examples:
  warren run -- npm test
  warren run --strict -- pytest -x`;

export function registerRun(program: Command, codeDir: string): Command {
  const run = program
    .command('run')
    .description('run a command against a private broker, and print what the coach found')
    .argument('<command...>', 'the program and its arguments')
    .option('--strict', 'exit with 1 if the coach found an error or a loss');
  return addSetupFlags(run)
    .passThroughOptions()
    .addHelpText('after', DETAILS)
    .action(async (command: string[], options: RunOptions) => {
      const { runCommand } = await import('./run-command.ts');
      process.exit(await runCommand(command, options, codeDir));
    });
}
