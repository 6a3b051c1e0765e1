import type { ZodType } from 'zod';
import {
  ApiError,
  type Definition,
  DEFINITION_SCHEMAS,
  type DefinitionSection,
  describeJsonFault,
  fileText,
  isTable,
  jsonFaultOf,
  ownEntry,
  parseInput,
  parseJson,
} from '../../contract/index.ts';
import { eachInSlices } from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';

const SECTIONS = Object.keys(DEFINITION_SCHEMAS);
/** What RabbitMQ writes about the file itself. */
const REMARKS = /^(rabbit(mq)?_|product_|original_|explanation$|description$|metadata$|limits$)/;

function parseDocument(content: Uint8Array | string): unknown {
  const text = fileText(typeof content === 'string' ? Buffer.from(content) : content);
  if (text === undefined) throw new ApiError(400, 'the definitions are not UTF-8 text; save the file again as UTF-8');
  try {
    return parseJson(text);
  } catch {
    // The runtime's own error is not passed on, since it may quote the file, passwords included.
    const jsonFault = jsonFaultOf(text);
    throw new ApiError(400, `the definitions are ${describeJsonFault(jsonFault)}`, { jsonFault });
  }
}

/** Its items are checked one at a time, so that a refusal can say which it was. */
export class DefinitionsFile {
  readonly #document: object;

  constructor(content: Uint8Array | string) {
    const document = parseDocument(content);
    if (!isTable(document)) {
      throw new ApiError(400, 'the definitions must be a JSON object with lists such as "queues" and "exchanges"');
    }
    this.#document = document;
    const [stranger] = this.unknownSections;
    if (stranger !== undefined && !SECTIONS.some((section) => section in document)) {
      throw new ApiError(
        400,
        `this is not a definitions file: it has "${stranger}", and none of ${SECTIONS.join(', ')}`,
      );
    }
  }

  get unknownSections(): string[] {
    return Object.keys(this.#document).filter((key) => !SECTIONS.includes(key) && !REMARKS.test(key));
  }

  get rabbitVersion(): unknown {
    return ownEntry(this.#document, 'rabbit_version');
  }

  /** The file of a single vhost has that vhost's settings at its top. */
  get ownVhost(): Definition<'vhosts'> {
    return parseInput(DEFINITION_SCHEMAS.vhosts, { ...this.#document, name: 'own' });
  }

  async each<Section extends DefinitionSection>(
    section: Section,
    action: (item: Definition<Section>) => void,
  ): Promise<void> {
    const items = ownEntry(this.#document, section) ?? [];
    if (!Array.isArray(items)) throw new ApiError(400, `"${section}" must be a list`);
    const schema = DEFINITION_SCHEMAS[section] as ZodType as ZodType<Definition<Section>>;
    await eachInSlices((items as unknown[]).entries(), ([index, item]) => {
      try {
        action(parseInput(schema, item));
      } catch (error) {
        if (!(error instanceof ApiError || error instanceof Refusal)) throw error;
        const name = ownEntry(item, 'name') ?? ownEntry(item, 'user') ?? ownEntry(item, 'source');
        const label = typeof name === 'string' ? ` ('${name.slice(0, 80)}')` : '';
        throw new ApiError(400, `${section}[${index}]${label}: ${error.message.trim().replace(/\n+/g, ': ')}`, {
          cause: error,
        });
      }
    });
  }
}
