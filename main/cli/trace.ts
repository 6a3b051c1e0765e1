import { type Command, InvalidArgumentError, Option } from 'commander';
import type { TraceOptions } from './trace-follow.ts';

const EXAMPLES = `
Examples:
  warren trace '#'                     every message
  warren trace 'orders.*' -e shop      keys such as orders.new, published to the exchange shop
  warren trace '#' --json | jq .body   one JSON object a line
  warren trace --flow 42               message 42, what led to it and what came of it

Quote the pattern: a shell reads # and * itself. Stop with Ctrl+C.`;

export function messageNumber(text: string): string {
  const [, digits] = /^#?(\d+)$/.exec(text) ?? [];
  if (digits === undefined) throw new InvalidArgumentError("Give a message's number, as the trace shows it after #.");
  return digits;
}

export function registerTrace(program: Command): void {
  program
    .command('trace')
    .description('follow every message whose routing key matches a pattern, or print one flow')
    .argument('[pattern]', 'a topic pattern: * is one word, # is zero or more', '#')
    .option('-p, --vhost <vhost>', 'the virtual host', '/')
    .option('-e, --exchange <name>', 'only messages published to this exchange')
    .addOption(
      new Option('--flow <id>', 'print the flow of this message, and exit')
        .argParser(messageNumber)
        .conflicts('exchange'),
    )
    .option('--json', 'print JSON lines, with properties, headers and body')
    .option('--data-dir <dir>', 'the data directory of the Warren to reach, if not the default one')
    .addHelpText('after', EXAMPLES)
    .action(async (pattern: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<TraceOptions>();
      if (options.flow === undefined) return (await import('./trace-follow.ts')).followTrace(pattern, options);
      if (command.args.length > 0) command.error("error: option '--flow <id>' takes no pattern");
      await (await import('./trace-flow.ts')).printFlow(options.flow, options);
    });
}
