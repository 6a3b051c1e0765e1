package relay;

import java.lang.reflect.Type;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.event.EventListener;
import org.springframework.messaging.converter.StringMessageConverter;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.messaging.simp.annotation.SendToUser;
import org.springframework.messaging.simp.broker.BrokerAvailabilityEvent;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.messaging.simp.stomp.*;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.config.annotation.*;
import org.springframework.web.socket.messaging.WebSocketStompClient;

/** A chat server that relays to a broker, and a client of that server. */
@SpringBootApplication
@EnableWebSocketMessageBroker
@Controller
public class Relay implements WebSocketMessageBrokerConfigurer {
    static final CountDownLatch available = new CountDownLatch(1);

    @Value("${relay.port}")
    int port;

    public void configureMessageBroker(MessageBrokerRegistry registry) {
        registry.setApplicationDestinationPrefixes("/app");
        registry.enableStompBrokerRelay("/topic", "/queue").setRelayPort(port)
                .setUserDestinationBroadcast("/topic/unresolved").setUserRegistryBroadcast("/topic/registry");
    }

    public void registerStompEndpoints(StompEndpointRegistry registry) {
        registry.addEndpoint("/chat");
    }

    @EventListener
    public void on(BrokerAvailabilityEvent event) {
        if (event.isBrokerAvailable()) available.countDown();
    }

    @MessageMapping("/shout")
    @SendTo("/topic/room.1")
    public String shout(String text) {
        return "all: " + text;
    }

    @MessageMapping("/whisper")
    @SendToUser("/queue/replies")
    public String whisper(String text) {
        return "you: " + text;
    }

    public static void main(String[] args) throws Exception {
        String port = SpringApplication.run(Relay.class, args).getEnvironment().getProperty("local.server.port");
        available.await(60, TimeUnit.SECONDS);
        var client = new WebSocketStompClient(new StandardWebSocketClient());
        client.setMessageConverter(new StringMessageConverter());
        client.setTaskScheduler(new SimpleAsyncTaskScheduler());
        var session = client.connectAsync("ws://127.0.0.1:" + port + "/chat", new StompSessionHandlerAdapter() {}).get();
        session.setAutoReceipt(true);
        var received = new CountDownLatch(2);
        var printer = new StompFrameHandler() {
            public Type getPayloadType(StompHeaders headers) {
                return String.class;
            }

            public void handleFrame(StompHeaders headers, Object text) {
                System.out.println("Received: " + text);
                received.countDown();
            }
        };
        for (String[] pair : new String[][] {{"/topic/room.*", "/app/shout"}, {"/user/queue/replies", "/app/whisper"}}) {
            var subscribed = new CountDownLatch(1);
            session.subscribe(pair[0], printer).addReceiptTask(subscribed::countDown);
            subscribed.await(30, TimeUnit.SECONDS);
            session.send(pair[1], "hi");
        }
        System.exit(received.await(30, TimeUnit.SECONDS) ? 0 : 1);
    }
}
