"""A Celery app: `celery -A celery_tasks worker` works for it, and running the file calls its tasks."""
import os

from celery import Celery

app = Celery("celery_tasks", broker=os.environ["BROKER_URL"], backend="rpc://")
app.conf.task_acks_late = True


@app.task(name="add")
def add(a, b):
    return a + b


@app.task(name="flaky", bind=True)
def flaky(self):
    if self.request.retries == 0:
        raise self.retry(countdown=0)
    return "second try"


if __name__ == "__main__":
    results = [add.delay(n, n) for n in range(20)]
    print(sum(result.get(timeout=40) for result in results))
    print(flaky.delay().get(timeout=40))
    print(app.control.ping(timeout=40, limit=1))
