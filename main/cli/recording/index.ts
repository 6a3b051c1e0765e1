import { type Command, InvalidArgumentError, Option } from 'commander';
import { messageNumber } from '../trace.ts';
import type { RecordOptions } from './record.ts';
import type { ReplayFlags } from './replay.ts';
import type { ShowOptions } from './show.ts';

const RECORD_EXAMPLES = `
Examples:
  warren record bug.warren                            every message, until Ctrl+C
  warren record bug.warren -k order.placed --flows    those with that key, and all that they cause
  warren record bug.warren -q billing --count 100     the next 100 that are published to billing`;

const REPLAY_EXAMPLES = `
Examples:
  warren replay bug.warren                    into the running Warren, at the recorded pace
  warren replay bug.warren --roots --at-once  only what no other message caused, with no waits
  warren replay bug.warren --url amqp://user:password@localhost:5672/%2F`;

const DATA_DIR = ['--data-dir <dir>', 'the data directory of the Warren to reach, if not the default one'] as const;
const SALVAGE = ['--salvage', 'of a torn or damaged file, take the messages before the damage'] as const;

function positive(text: string): number {
  if (Number(text) > 0 && Number(text) < 2e6) return Number(text);
  throw new InvalidArgumentError('Give a number above 0 and below two million.');
}

function wholeNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

export function registerRecording(program: Command): void {
  program
    .command('record')
    .description('write chosen traffic to a file, until Ctrl+C')
    .argument('<file>', 'the file to write')
    .option('-p, --vhost <vhost>', 'the virtual host', '/')
    .option('-k, --key <pattern>', 'only routing keys that match this topic pattern')
    .option('-e, --exchange <name>', 'only messages published to this exchange')
    .option('-q, --queue <name>', 'only messages that their publish brings to this queue')
    .option('--flows', 'also whatever the chosen messages cause')
    .option('--count <messages>', 'stop after so many messages', wholeNumber)
    .option('--seconds <seconds>', 'stop after so long', positive)
    .option('--attached', 'record the firehose of the RabbitMQ that the studio is attached to')
    .option('--force', 'replace the file if it exists')
    .option(...DATA_DIR)
    .addHelpText('after', RECORD_EXAMPLES)
    .action(async (file: string, _: unknown, command: Command) => {
      await (await import('./record.ts')).record(file, command.optsWithGlobals<RecordOptions>());
    });

  program
    .command('show')
    .description("print a recording's flows; nothing need be running")
    .argument('<file>', 'the recording')
    .option('--flow <id>', 'only the flow of this message', messageNumber)
    .option(
      '--text <text>',
      "only flows with this text in a name, a property or a decoded body, or a field such as 'order.id = 42'",
    )
    .option('--json', 'print each flow as a line of JSON, with properties, headers and whole bodies')
    .option(...SALVAGE)
    .action(async (file: string, options: ShowOptions) => {
      await (await import('./show.ts')).show(file, options);
    });

  program
    .command('replay')
    .description("publish a recording's messages again, byte for byte")
    .argument('<file>', 'the recording')
    .option('--url <url>', 'the AMQP URL of any broker (default: the running Warren)')
    .addOption(new Option('-p, --vhost <vhost>', 'the virtual host (default: the recorded one)').conflicts('url'))
    .option('--at-once', 'do not wait between messages')
    .addOption(new Option('--speed <factor>', 'times the recorded pace').argParser(positive).conflicts('atOnce'))
    .option('--roots', 'leave out what another recorded message caused, for services that will publish it again')
    .option(...SALVAGE)
    .option(...DATA_DIR)
    .addHelpText('after', REPLAY_EXAMPLES)
    .action(async (file: string, _: unknown, command: Command) => {
      await (await import('./replay.ts')).replayFile(file, command.optsWithGlobals<ReplayFlags>());
    });
}
