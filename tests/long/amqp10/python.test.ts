// RabbitMQ's Python client, and the Qpid Proton that it stands on.
import { expect, test } from 'vitest';
import { terminal, writeFiles } from '../../support/projects.ts';
import { scratchDir, scratchWarren } from '../../support/scratch.ts';

const OFFICIAL = `
import sys
from rabbitmq_amqp_python_client import *
from rabbitmq_amqp_python_client.qpid.proton.utils import SendException

connection = Environment(sys.argv[1]).connection()
connection.dial()
management = connection.management()
management.declare_exchange(ExchangeSpecification(name="x"))
management.declare_queue(QuorumQueueSpecification(name="q"))
binding = management.bind(ExchangeToQueueBindingSpecification(source_exchange="x", destination_queue="q", binding_key="a b"))
publisher = connection.publisher(AddressHelper.exchange_address("x", "a b"))
outcomes = {publisher.publish(Message(body=b"%d" % n)).remote_state for n in range(500)}
print(">", outcomes == {OutcomeState.ACCEPTED}, int(management.queue_info("q").message_count))

class Done(Exception):
    pass

class Handler(AMQPMessagingHandler):
    seen = []
    def on_amqp_message(self, event):
        self.delivery_context.accept(event)
        self.seen.append(int(bytes(event.message.body)))
        if len(self.seen) == 500:
            raise Done()

consumer = connection.consumer("/queues/q", message_handler=Handler())
try:
    consumer.run()
except Done:
    consumer.close()
management.unbind(binding)
try:
    publisher.publish(Message(body=b"late"))
except SendException as error:
    print(">", Handler.seen == list(range(500)), str(error.state) in ("RELEASED", "38"))
print(">", int(management.purge_queue("q")))
`;

const PROTON = `
import sys
from proton import Message, SSLDomain, symbol
from proton.utils import BlockingConnection, LinkDetached

domain = SSLDomain(SSLDomain.MODE_CLIENT)
domain.set_trusted_ca_db(sys.argv[2])
domain.set_peer_authentication(SSLDomain.VERIFY_PEER)
connection = BlockingConnection(sys.argv[1], ssl_domain=domain, heartbeat=2)
sent = Message(id=7, durable=True, properties={"n": 1.5}, body={"list": [1, None, symbol("s")], "big": "x" * 1000000})
connection.create_sender("/queues/q").send(sent)
receiver = connection.create_receiver("/queues/q")
first = receiver.receive()
receiver.release(delivered=True)
again = receiver.receive()
receiver.accept()
print(">", again.id, again.body == sent.body, again.properties == sent.properties, first.first_acquirer, again.first_acquirer)
try:
    connection.create_sender("/queues/none")
except LinkDetached as error:
    print(">", error.condition)
connection.close()
`;

test('the official client declares, publishes and consumes, and Proton does so over TLS', async () => {
  const [warren, cwd] = [await scratchWarren(), scratchDir()];
  writeFiles(cwd, Object.entries({ 'official.py': OFFICIAL, 'plain_proton.py': PROTON }));
  const shell = terminal(cwd);
  await shell.finish('python3 -m pip install --target . "rabbitmq-amqp-python-client<2"');
  const results = async (command) => (await shell.finish(`python3 ${command}`)).match(/(?<=^> ).*/gm);
  expect(await results(`official.py amqp://guest:guest@127.0.0.1:${warren.ports.amqp}/`)).toEqual([
    'True 500',
    'True True',
    '0',
  ]);
  const secure = `amqps://guest:guest@localhost:${warren.ports.amqps} ${warren.caFile}`;
  expect(await results(`plain_proton.py ${secure}`)).toEqual(['7 True True True False', 'amqp:not-found']);
});
