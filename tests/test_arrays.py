import ast
import gc
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sea_tui import arrays


def test_threads_can_load_at_once_while_the_collector_switches_between_them(tmp_path):
    np.save(path := tmp_path / "three.npy", np.arange(3))

    def load(depth):
        return load(depth - 1) if depth else arrays.load(path).tolist()

    def switch(*_):
        if sys._getframe(1).f_code is ast.parse.__code__:
            time.sleep(0.0005)

    thresholds = gc.get_threshold()
    gc.callbacks.append(switch)
    gc.set_threshold(1, 10**6, 10**6)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(load, range(16))) == [[0, 1, 2]] * 16
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(switch)
