"""Usage: service.py SECONDS. Parses requests and caches the replies. It is for Jython 2.7."""
import collections
import json
import random
import sys
import time

CACHED_REPLIES = 5000


def answer(request):
    # type: (str) -> dict
    fields = json.loads(request)
    return {"user": fields["user"], "items": sorted(str(item) for item in fields["items"])}


def serve(seconds):
    # type: (float) -> None
    cache = collections.OrderedDict()
    chance = random.Random(1)
    end = time.time() + seconds
    while time.time() < end:
        user = int(chance.expovariate(1.0 / CACHED_REPLIES))
        request = json.dumps({"user": user, "items": [user * i for i in range(12)]})
        cache[user] = cache.pop(user, None) or answer(request)
        if len(cache) > CACHED_REPLIES:
            cache.popitem(last=False)


serve(float(sys.argv[1]))
