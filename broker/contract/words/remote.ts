/** The English is here because the HTTP API and the log speak it too. */
export const remoteProblemWords = {
  'bad-address': 'That is not an address such as {{example}}.',
  'login-in-address': 'Leave the user name and password out of the address: they have fields of their own.',
  'closed-port':
    '{{address}} does not answer: nothing listens on that port. Check the port, and that RabbitMQ is running.',
  'unknown-host': '{{address}} does not answer: no machine of that name was found. Check its spelling.',
  'no-route': '{{address}} does not answer: this machine has no route to it. Check the network, or the VPN.',
  'timed-out':
    '{{address}} does not answer in time. Check the address, and that no firewall drops connections to that port.',
  'cut-off':
    '{{address}} does not answer: it closed the connection. RabbitMQ may be starting or stopping, or the port may need TLS.',
  unreachable:
    '{{address}} does not answer, for a reason that Warren does not recognise. Warren’s log has the details.',
  'not-tls': '{{address}} does not use TLS on that port. Give its TLS port, or take the “s” out of the scheme.',
  'untrusted-certificate':
    'The certificate of {{address}} is not signed by an authority that Warren trusts. Start Warren with NODE_EXTRA_CA_CERTS set to the file of that authority’s certificate.',
  'outdated-certificate':
    'The certificate of {{address}} has expired, or is not valid yet. Renew it, or check this machine’s clock.',
  'misnamed-certificate': 'The certificate of {{address}} is for another name. Use a name that the certificate lists.',
  'tls-refused':
    '{{address}} refused the TLS handshake. It may want a client certificate, which Warren cannot give, or a TLS version before 1.2.',
  'not-http':
    '{{address}} does not answer in HTTP, so it may be the AMQP port. Give the port of the management console, usually 15672.',
  'not-management-api':
    "{{address}} does not answer as RabbitMQ's management API does. Give the address at which its management console opens.",
  redirect:
    '{{address}} redirects to {{location}}. The login goes only to the address you gave, so give that one if you trust it.',
  'too-large': 'An answer from {{address}} is over the limit of {{mebibytes}} MiB, so Warren cannot show this vhost.',
  'login-refused': "RabbitMQ refused the login '{{user}}'. Check the user name and the password.",
  'login-local-only':
    "RabbitMQ refused the login '{{user}}', which it accepts only from its own machine. Use another user.",
  'login-without-tag': "RabbitMQ refused the login '{{user}}', which lacks the management tag. Give it that tag.",
  'not-allowed': "RabbitMQ does not let '{{user}}' use {{path}}. Log in as a RabbitMQ administrator.",
  'request-failed': '{{address}} answered {{path}} with HTTP status {{status}}. RabbitMQ’s log may say why.',
  'missing-vhost': "RabbitMQ has no vhost '{{vhost}}' that this login may see.",
  'not-amqp':
    '{{address}} does not answer in AMQP. Give RabbitMQ’s AMQP port, usually 5672, or 5671 with amqps://, and not that of its management console.',
  'amqp-login-refused':
    "{{address}} refused the login '{{user}}', which the management API accepts, so it may be another broker. Check the port.",
  'vhost-refused':
    "{{address}} did not let '{{user}}' into the vhost '{{vhost}}'. Check that the port is this RabbitMQ’s, that the user has a permission there, and that no connection limit is reached.",
  'other-broker':
    '{{address}} is another broker than the one at {{url}}, perhaps Warren itself. Give RabbitMQ’s AMQP port as this machine sees it: for a container, the published one.',
  'firehose-forbidden':
    "'{{user}}' may not read the firehose of '{{vhost}}'. It needs all three permissions on names that start with warren-firehose-, and read on amq.rabbitmq.trace.",
  'firehose-queue-refused':
    "RabbitMQ refused the firehose’s queue in '{{vhost}}'. Check whether the vhost has reached its max-queues limit.",
  'firehose-closed': 'RabbitMQ closed its connection, or the connection was lost.',
  'firehose-queue-deleted': 'Its queue was deleted on RabbitMQ.',
  'notes-unreadable':
    'Tracing stays off, since remote.json in the data directory cannot be read: it is from a newer Warren, or damaged. Move it away and start Warren again.',
  'not-shown': 'Warren could not make sense of what {{address}} answered. Warren’s log has the details.',
};

export interface RemoteProblem {
  code: keyof typeof remoteProblemWords;
  facts: Record<string, string | number>;
}

export function describeRemoteProblem({ code, facts }: RemoteProblem): string {
  return remoteProblemWords[code].replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(facts[name]));
}
