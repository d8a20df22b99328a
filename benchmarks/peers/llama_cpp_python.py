"""Runs in the peer's environment: times a completion for each prompt on standard input."""

import json
import sys
import time

from llama_cpp import Llama

path, threads, tokens = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
model = Llama(path, n_ctx=4096, n_threads=threads, n_threads_batch=threads, verbose=False)
for line in sys.stdin:
    model.reset()
    prompt, times = model.tokenize(json.loads(line).encode()), [time.perf_counter()]
    for _ in model.generate(prompt, temp=0):
        times.append(time.perf_counter())
        if len(times) > tokens:
            break
    reading, writing = len(prompt) / (times[1] - times[0]), (tokens - 1) / (times[-1] - times[1])
    print(json.dumps([reading, writing]), flush=True)
