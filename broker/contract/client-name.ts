const LONGEST_NAME = 100;
const MADE_UP_ID =
  /(?<=^mqttjs_)[\da-f]+$|(?<=^auto-)[\dA-F-]{36}$|(?<=^paho)\d{9,}$|^(?=.*[a-z])(?=.*[A-Z])[\w-]{21}[AQgw]$/;
/** Spring gives this name to the connections of every app that chooses none, and two apps can have the very same. */
const SPRING_NAME = /^\w*[cC]onnectionFactory(?:\.publisher)?#[\da-f]+:\d+/;

/** Looks up one of the properties that a client gave when it connected. */
type Properties = (name: string) => unknown;

export interface ClientIdentity {
  /** It is the client's own name, else its library and a number, since an address alone says little. */
  name: string;
  library: string;
  /** It is the same for each run of one program, as far as the broker can tell. */
  program: string;
  /** A built-in client names the actor that it plays. */
  actor: string | null;
}

function textProperty(properties: Properties, name: string): string | undefined {
  const value = properties(name);
  return typeof value === 'string' && value !== '' ? value.slice(0, LONGEST_NAME) : undefined;
}

function libraryOf(properties: Properties): string {
  const product = textProperty(properties, 'product') ?? 'AMQP';
  if (/^pika\b/i.test(product)) return 'pika';
  // The official Java, .NET and Go clients tell themselves apart only by their platform.
  if (!/^(RabbitMQ$|AMQP\b|https?:)/.test(product)) return product;
  return `${textProperty(properties, 'platform') ?? 'AMQP'} client`;
}

/** `takeNumber` is called only for a client that chose no name. */
export function identifyClient(properties: Properties, takeNumber: () => number | string): ClientIdentity {
  const clientId = textProperty(properties, 'client_id');
  const isMqtt = clientId !== undefined && textProperty(properties, 'product') === undefined;
  const library = isMqtt ? 'MQTT client' : libraryOf(properties);
  const given = textProperty(properties, 'connection_name');
  const actor = textProperty(properties, 'warren_actor') ?? null;
  // MQTT libraries make up a new id for each run, which ends in random digits.
  if (isMqtt && !given) return { name: clientId, library, program: clientId.replace(MADE_UP_ID, '') || library, actor };
  if (given && SPRING_NAME.test(given)) return { name: `Spring ${takeNumber()}`, library, program: 'Spring', actor };
  return { name: given ?? `${library} ${takeNumber()}`, library, program: given ?? library, actor };
}
