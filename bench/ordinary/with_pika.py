"""The steps of amqplib.js with pika, whose blocking channel waits for each confirm."""
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pika

where = pika.ConnectionParameters('127.0.0.1', int(sys.argv[1]))
sending, receiving = pika.BlockingConnection(where), pika.BlockingConnection(where)
publisher = sending.channel()
publisher.confirm_delivery()
options = pika.BasicProperties(
    delivery_mode=2, content_type='application/json', headers={'tenant': 'acme', 'attempt': 1, 'v': '2'}
)


def send(queue, number, size):
    publisher.basic_publish('', queue, json.dumps({'id': number, 'note': 'x' * (size - 20)}), options)


def mixed_size(number):
    return 150_000 if number % 100 == 0 else 8000 if number % 10 == 0 else 40 + number % 7 * 200


@contextmanager
def timed():
    started_at, cpu_before = time.perf_counter(), time.process_time()
    yield
    print(1000 * (time.perf_counter() - started_at), 1000 * (time.process_time() - cpu_before))


def receive(consumer, queue):
    for number, (delivery, _, body) in zip(range(3000), consumer.consume(queue)):
        assert json.loads(body)['id'] == number, 'a message came out of order'
        consumer.basic_ack(delivery.delivery_tag)


def run_pass(queue, prefetch, size_of):
    publisher.queue_declare(queue, durable=True)
    consumer = receiving.channel()
    consumer.basic_qos(prefetch_count=prefetch)
    with timed(), ThreadPoolExecutor(1) as thread:
        received = thread.submit(receive, consumer, queue)
        for number in range(3000):
            send(queue, number, size_of(number))
        received.result()
    consumer.close()


run_pass('first', 50, lambda _: 500)
run_pass('next', 50, lambda _: 500)
run_pass('single', 1, lambda _: 500)
run_pass('mixed', 50, mixed_size)
with timed():
    for n in range(200):
        publisher.queue_declare(f'queue.{n}', durable=True)
        publisher.queue_bind(f'queue.{n}', 'amq.topic', f'order.{n}.*')
publisher.queue_declare('quorum', durable=True, arguments={'x-queue-type': 'quorum'})
with timed():
    for n in range(500):
        send('quorum', n, 500)
sending.close()
receiving.close()
