import { PASSWORD_PLACEHOLDER, type Snippet } from '#broker/contract';
import { PIKA_INSTALL } from '#tutorials';
import { QUEUE, quote, type Target } from './target.ts';

const DESTINATION = quote(`/queue/${QUEUE}`);

export function stompPySnippet({ endpoint: { host, username, password, vhost }, port, tls }: Target): Snippet {
  const trust = tls ? `connection.set_ssl([address], ca_certs=${quote(tls.caFile)})\n` : '';
  const code = `import queue

import stomp

frames = queue.Queue()


class Listener(stomp.ConnectionListener):
    def on_message(self, frame):
        frames.put(frame)

    on_error = on_message


address = (${quote(host)}, ${port})
connection = stomp.Connection12([address], vhost=${quote(vhost)})
${trust}connection.set_listener("", Listener())
connection.connect(${quote(username)}, ${quote(password ?? PASSWORD_PLACEHOLDER)}, wait=True)

connection.subscribe(${DESTINATION}, id="hello", ack="client-individual")
connection.send(${DESTINATION}, "Hello from Python")

frame = frames.get()
print("Received:", frame.body)
connection.ack(frame.headers["ack"])
connection.disconnect()
`;
  return {
    client: 'stomp.py',
    label: 'Python',
    files: [{ name: 'hello.py', language: 'python', code }],
    install: PIKA_INSTALL.replace('pika', 'stomp.py'),
    run: 'python3 hello.py',
  };
}

function stompjsCode({ endpoint: { username, password, vhost }, url }: Target, from: string, report: string): string {
  return `import { Client } from "@stomp/stompjs";

const client = new Client({
  brokerURL: ${quote(url)},
  connectHeaders: { login: ${quote(username)}, passcode: ${quote(password ?? PASSWORD_PLACEHOLDER)}, host: ${quote(vhost)} },
  onStompError: (frame) => ${report}(frame.body),
  onConnect() {
    client.subscribe(${DESTINATION}, (message) => {
      ${report}("Received: " + message.body);
      client.deactivate();
    });
    client.publish({ destination: ${DESTINATION}, body: "Hello from ${from}" });
  },
});
client.activate();
`;
}

export function stompjsSnippet(target: Target): Snippet {
  const code = stompjsCode(target, 'Node.js', 'console.log').replace(
    '\n',
    '\nimport { WebSocket } from "ws";\n\nglobalThis.WebSocket ??= WebSocket;\n',
  );
  return {
    client: 'stompjs',
    label: 'Node.js',
    files: [{ name: 'hello.mjs', language: 'javascript', code }],
    install: 'npm install @stomp/stompjs ws',
    run: 'node hello.mjs',
  };
}

export function browserSnippet(target: Target): Snippet {
  const page = '<!doctype html>\n<title>Web STOMP</title>\n<script type="module" src="hello.js"></script>\n';
  return {
    client: 'browser',
    label: 'HTML',
    files: [
      { name: 'hello.js', language: 'javascript', code: stompjsCode(target, 'a browser', 'document.body.append') },
      { name: 'index.html', language: 'xml', code: page },
    ],
    install: 'npm install @stomp/stompjs vite',
    run: 'npx vite --open',
  };
}
