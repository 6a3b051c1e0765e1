import { PASSWORD_PLACEHOLDER, type Snippet } from '#broker/contract';
import { PIKA_INSTALL } from '#tutorials';
import { quote, type Target } from './target.ts';

const TOPIC = 'warren/hello';

/** MQTT has no field for a vhost, so RabbitMQ reads it from the user name. */
const loginOf = ({ endpoint: { username, password, vhost } }: Target): [user: string, password: string] => [
  `${vhost}:${username}`,
  password ?? PASSWORD_PLACEHOLDER,
];

function mqttJsCode(target: Target, from: string, report: string): string {
  const [user, password] = loginOf(target);
  const { url, tls } = target;
  return `${tls ? 'import { readFileSync } from "node:fs";\n' : ''}import mqtt from "mqtt";

const client = await mqtt.connectAsync(${quote(url)}, {
  username: ${quote(user)},
  password: ${quote(password)},${tls ? `\n  ca: readFileSync(${quote(tls.caFile)}),` : ''}
});

client.on("message", (topic, payload) => {
  ${report}("Received: " + payload);
  client.end();
});
await client.subscribeAsync("${TOPIC}", { qos: 1 });
await client.publishAsync("${TOPIC}", "Hello from ${from}", { qos: 1 });
`;
}

export function mqttJsSnippet(target: Target): Snippet {
  return {
    client: 'mqtt.js',
    label: 'Node.js',
    files: [{ name: 'hello.mjs', language: 'javascript', code: mqttJsCode(target, 'Node.js', 'console.log') }],
    install: 'npm install mqtt',
    run: 'node hello.mjs',
  };
}

export function mqttBrowserSnippet(target: Target): Snippet {
  const page = '<!doctype html>\n<title>Web MQTT</title>\n<script type="module" src="hello.js"></script>\n';
  return {
    client: 'browser',
    label: 'HTML',
    files: [
      { name: 'hello.js', language: 'javascript', code: mqttJsCode(target, 'a browser', 'document.body.append') },
      { name: 'index.html', language: 'xml', code: page },
    ],
    install: 'npm install mqtt vite',
    run: 'npx vite --open',
  };
}

export function pahoSnippet(target: Target): Snippet {
  const { endpoint, port, tls } = target;
  const code = `import paho.mqtt.client as mqtt


def on_connect(client, userdata, flags, reason, properties):
    if reason.is_failure:
        raise SystemExit(reason)
    client.subscribe("${TOPIC}", qos=1)
    client.publish("${TOPIC}", "Hello from Python", qos=1)


def on_message(client, userdata, message):
    print("Received:", message.payload.decode())
    client.disconnect()


client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, protocol=mqtt.MQTTv5)
client.username_pw_set(${loginOf(target).map(quote).join(', ')})
${tls ? `client.tls_set(ca_certs=${quote(tls.caFile)})\n` : ''}client.on_connect = on_connect
client.on_message = on_message
client.connect(${quote(endpoint.host)}, ${port})
client.loop_forever()
`;
  return {
    client: 'paho',
    label: 'Python',
    files: [{ name: 'hello.py', language: 'python', code }],
    install: PIKA_INSTALL.replace('pika', 'paho-mqtt'),
    run: 'python3 hello.py',
  };
}

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The message is retained, so that the two commands can run one after the other. The last one clears it. */
export function mosquittoSnippet(target: Target): Snippet {
  const { endpoint, port, tls } = target;
  const [user, password] = loginOf(target).map(shellWord);
  const trust = tls ? ` --cafile ${shellWord(tls.caFile)}` : '';
  const code = `set -- -h ${shellWord(endpoint.host)} -p ${port} -u ${user} -P ${password}${trust} -t ${TOPIC} -q 1

mosquitto_pub "$@" --retain -m 'Hello from a shell'
mosquitto_sub "$@" -C 1 -F 'Received: %p'
mosquitto_pub "$@" --retain -n
`;
  return {
    client: 'mosquitto',
    label: 'mosquitto_pub',
    files: [{ name: 'hello.sh', language: 'shell', code }],
    install: 'sudo apt-get install mosquitto-clients',
    run: 'sh -e hello.sh',
  };
}
