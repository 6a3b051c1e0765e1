/** The Python programs take their deliveries through this class, in the samples and in the exams' projects. */
export const INBOX = `class Inbox(MessagingHandler):
    """Holds a link's deliveries until they are taken, and leaves its credit to the program.

    AMQPMessagingHandler renews a credit of 10 by itself, and a publish in its callback starts on the next delivery.
    """

    def __init__(self):
        super().__init__(prefetch=0, auto_accept=False)
        self.deliveries = collections.deque()

    def on_link_opened(self, event):
        self.link, self.container = event.link, event.container

    def on_message(self, event):
        message, body = event.message, event.message.body or b""
        # The client publishes only bytes, and gives a memoryview or a value.
        message.body = bytes(body) if isinstance(body, (bytes, memoryview)) else str(body).encode()
        message.inferred = True
        self.deliveries.append((message, event.delivery))
        self.container.yield_()

    def poll(self, seconds):
        self.container.timeout = max(seconds, 0)
        if not self.container.process():
            raise ConnectionError("the connection has ended")

    def sleep(self, seconds):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.poll(deadline - time.monotonic())

    def take(self, seconds=float("inf")):
        """Returns a message and its delivery, or None twice if none comes in time."""
        deadline = time.monotonic() + seconds
        self.poll(0)
        while not self.deliveries and time.monotonic() < deadline:
            self.poll(min(deadline - time.monotonic(), 1))
        return self.deliveries.popleft() if self.deliveries else (None, None)`;
