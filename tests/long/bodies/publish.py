"""Publishes one order in each format, as Python's own libraries write it. The routing key names the format."""
import datetime
import decimal
import sys
import uuid

import cbor2
import msgpack
import pika
from celery import Celery

url, generated = sys.argv[1:]
sys.path.append(generated)
import shop_pb2

channel = pika.BlockingConnection(pika.URLParameters(url)).channel()
channel.confirm_delivery()


def publish(key, body, **properties):
    channel.basic_publish('amq.topic', key, body, pika.BasicProperties(**properties))


at = datetime.datetime(2024, 5, 6, tzinfo=datetime.timezone.utc)
order = {'id': 42, 'big': 2**64 - 1, 'at': at, 'raw': b'\xff\xfe', 7: None}
publish('msgpack', msgpack.packb({'order': order}, datetime=True))
more = {'price': decimal.Decimal('19.90'), 'huge': -(2**70), 'uuid': uuid.UUID(int=1), 'tags': {'a'}}
publish('cbor', cbor2.dumps({'order': {**order, **more}}, datetime_as_timestamp=True))

placed = shop_pb2.Placed()
proto = placed.order
proto.id, proto.status, proto.big, proto.debt, proto.card, proto.coupon.value = 42, 1, 2**64 - 1, -5, 'visa', 'SAVE'
proto.items.add(sku='A-1', price=19.9)
proto.changes.extend([-1, 300])
proto.stock['A-1'] = 0
proto.at.FromDatetime(at)
proto.extra.update({'list': [1, None, True], 'name': 'x'})
proto.gift.Pack(shop_pb2.Order.Item(sku='G'))
publish('protobuf', placed.SerializeToString())

for queue, options in {
    'celery.json': {},
    'celery.gzip': {'task_compression': 'gzip'},
    'celery.msgpack': {'task_serializer': 'msgpack', 'task_compression': 'zlib'},
    'celery.first': {'task_protocol': 1},
}.items():
    app = Celery(broker=url, broker_transport_options={'confirm_publish': True}, **options)
    app.send_task('shop.charge', args=[7], kwargs={'order': {'id': 42}}, queue=queue)
