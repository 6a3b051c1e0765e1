import type { Command } from 'commander';
import type { ProtoOptions } from './proto-files.ts';
import type { SearchOptions } from './print-found.ts';

const DATA_DIR = ['--data-dir <dir>', 'the data directory of the Warren to reach, if not the default one'] as const;

const SEARCH_EXAMPLES = `
Examples:
  warren search A-1042                          in keys, headers and bodies, compressed and binary ones too
  warren search --field 'order.id = 42'         by a field of the body
  warren search --queue billing --fate rejected
  warren trace --flow 7                         then all that led to message 7, and came of it`;

const PROTO_EXAMPLES = `
Examples:
  warren proto protos/*.proto        add these, or replace those of the same names
  warren proto                       list the files and their messages
  warren proto --remove shop.proto`;

export function registerSearch(program: Command): void {
  program
    .command('search')
    .description('find messages in the history, by text or by field')
    .argument('[text]', 'any part of the key, the decoded body, a property or a header, in any letter case')
    .option('-f, --field <filter>', "a path, one of = != < <= > >=, and a value, such as 'order.id = 42'")
    .option('-k, --key <pattern>', 'a topic pattern for the routing key')
    .option('-e, --exchange <name>', 'only messages that passed this exchange')
    .option('-q, --queue <name>', 'only messages that reached this queue')
    .option('--fate <fate>', 'such as acked, waiting, rejected or dropped')
    .option('-n, --limit <count>', 'print only the latest so many, up to 1000', '100')
    .option('-p, --vhost <vhost>', 'the virtual host', '/')
    .option('--attached', 'search what the firehose has shown of the RabbitMQ that the studio is attached to')
    .option('--json', 'print JSON lines, with each story and its decoded body')
    .option(...DATA_DIR)
    .addHelpText('after', SEARCH_EXAMPLES)
    .action(async (text: string | undefined, _: unknown, command: Command) => {
      await (await import('./print-found.ts')).printFound(text, command.optsWithGlobals<SearchOptions>());
    });

  program
    .command('proto')
    .description('give .proto files, so that Protobuf bodies are shown and searched by name')
    .argument('[files...]', 'the files, with those that they import')
    .option('--remove', 'remove the files of these names')
    .option(...DATA_DIR)
    .addHelpText('after', PROTO_EXAMPLES)
    .action(async (files: string[], _: unknown, command: Command) => {
      await (await import('./proto-files.ts')).changeProtos(files, command.optsWithGlobals<ProtoOptions>());
    });
}
