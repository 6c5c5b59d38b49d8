import os

from app.studies.threads import ONE_THREAD

os.environ.update(ONE_THREAD)  # for tests that call the engine directly, as its workers have
