import type { Command } from 'commander';
import type { TraceOptions } from './trace-follow.ts';

const EXAMPLES = `
Examples:
  warren trace '#'                     every message
  warren trace 'orders.*' -e shop      keys such as orders.new, published to the exchange shop
  warren trace '#' --json | jq .body   one JSON object a line

Quote the pattern: a shell reads # and * itself. Stop with Ctrl+C.`;

export function registerTrace(program: Command): void {
  program
    .command('trace')
    .description('follow every message whose routing key matches a pattern')
    .argument('[pattern]', 'a topic pattern: * is one word, # is zero or more', '#')
    .option('-p, --vhost <vhost>', 'the virtual host', '/')
    .option('-e, --exchange <name>', 'only messages published to this exchange')
    .option('--json', 'print JSON lines, with properties, headers and body')
    .option('--data-dir <dir>', 'the data directory of the Warren to reach, if not the default one')
    .addHelpText('after', EXAMPLES)
    .action(async (pattern: string, _: unknown, command: Command) => {
      const { followTrace } = await import('./trace-follow.ts');
      await followTrace(pattern, command.optsWithGlobals<TraceOptions>());
    });
}
