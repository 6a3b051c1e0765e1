"""Goes through STOMP's features with stomp.py, and prints what it sees."""

import queue
import sys

import stomp


class Inbox(stomp.ConnectionListener):
    def __init__(self):
        self.frames = queue.Queue()
        self.on_message = self.on_error = self.on_receipt = self.frames.put

    def show(self, label):
        frame = self.frames.get(timeout=20)
        names = sorted(frame.headers)
        print(label, frame.cmd, names, frame.headers.get("redelivered"), frame.headers.get("note"), frame.body)
        return frame


def tour(version, kind):
    connection = kind([("127.0.0.1", int(sys.argv[1]))], auto_decode=False, **({} if version == "1.0" else {"vhost": "/", "heartbeats": (1000, 1000)}))
    inbox = Inbox()
    connection.set_listener("", inbox)
    connection.connect("guest", "guest", wait=True)
    work = f"/queue/work-{version}"

    def settle(how, frame, **more):
        names = {"1.0": ["message-id"], "1.1": ["message-id", "subscription"], "1.2": ["ack"]}[version]
        how(*[frame.headers[name] for name in names], **more)

    connection.send(work, b"\x00\xff", persistent="true", note="plain" if version == "1.0" else "a:b\nc", receipt="sent")
    inbox.show("receipt")
    connection.subscribe(work, id="work", ack="client-individual", headers={"prefetch-count": 1})
    frame = inbox.show("binary")
    if version != "1.0":
        settle(connection.nack, frame)
        frame = inbox.show("again")
    settle(connection.ack, frame)

    for end in (connection.abort, connection.commit):
        transaction = connection.begin()
        connection.send(work, end.__name__, transaction=transaction, headers={"reply-to": "/temp-queue/t"})
        end(transaction)
    request = inbox.show("transaction")
    connection.send(request.headers["reply-to"], "answer")
    inbox.show("reply")

    connection.subscribe("/topic/news.*", id="news", receipt="subscribed")
    inbox.show("receipt")
    connection.send("/topic/news.uk", "新闻")
    inbox.show("topic")
    connection.send("/nowhere/x", "lost")
    inbox.show("error")
    connection.disconnect(receipt="bye")
    print(version, "done")


tour("1.0", stomp.Connection10)
tour("1.1", stomp.Connection11)
tour("1.2", stomp.Connection12)
