"""Reads an OBO file with fastobo at maximum speed: all cores, no garbage collection, unordered, and no teardown."""

import gc
import os
import sys

import fastobo

gc.disable()
document = fastobo.load(sys.argv[1], ordered=False, threads=0)
os._exit(0 if len(document) > 0 else 1)
