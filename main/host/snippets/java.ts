import { PASSWORD_PLACEHOLDER, type Snippet } from '#broker/contract';
import { javaBuild } from '#tutorials';
import { QUEUE, quote, type Target } from './target.ts';

export const JAVA_TLS_IMPORTS = `import java.io.FileInputStream;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.*;
`;

/** Makes a `context` that trusts `caFile` alone. */
export const JAVA_TRUST = `        KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
        authorities.load(null, null);
        try (FileInputStream pem = new FileInputStream(caFile)) {
            authorities.setCertificateEntry("ca", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(authorities);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);`;

const TRUST_METHOD = `
    static void trust(ConnectionFactory factory, String caFile) throws Exception {
${JAVA_TRUST}
        factory.useSslProtocol(context);

        // Checks the host name. From amqp-client 5.4, factory.enableHostnameVerification() does the same.
        factory.setSocketConfigurator(socket -> {
            SSLParameters parameters = ((SSLSocket) socket).getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            ((SSLSocket) socket).setSSLParameters(parameters);
            socket.setTcpNoDelay(true);
        });
    }
`;

export function javaSnippet({ endpoint, tls }: Target): Snippet {
  // The snippet avoids setUri, which decodes a vhost twice and, for amqps, accepts any certificate.
  const trust = tls ? `        trust(factory, ${quote(tls.caFile)});\n` : '';
  const code = `import com.rabbitmq.client.*;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
${tls ? JAVA_TLS_IMPORTS : ''}
public class Hello {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(${quote(endpoint.host)});
        factory.setPort(${tls ? endpoint.ports.amqps : endpoint.ports.amqp});
        factory.setUsername(${quote(endpoint.username)});
        factory.setPassword(${quote(endpoint.password ?? PASSWORD_PLACEHOLDER)});
        factory.setVirtualHost(${quote(endpoint.vhost)});
${trust}
        try (Connection connection = factory.newConnection(); Channel channel = connection.createChannel()) {
            channel.queueDeclare("${QUEUE}", true, false, false, null);

            channel.basicPublish("", "${QUEUE}", null, "Hello from Java".getBytes(StandardCharsets.UTF_8));

            CompletableFuture<Delivery> first = new CompletableFuture<>();
            channel.basicConsume("${QUEUE}", false, (tag, delivery) -> first.complete(delivery), tag -> {});
            Delivery message = first.get();
            System.out.println("Received: " + new String(message.getBody(), StandardCharsets.UTF_8));
            channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
        }
    }
${tls ? TRUST_METHOD : ''}}
`;
  const { pom, install } = javaBuild();
  return {
    client: 'java',
    files: [
      { name: 'Hello.java', language: 'java', code },
      { name: pom.path, language: 'xml', code: pom.code },
    ],
    install,
    run: 'java -cp "lib/*" Hello.java',
  };
}
