"""Tasks for the pool's tests. Workers import them by name, so they need a module."""

import os
import time

from mono_core.errors import InputError
from mono_core.learners.driver import fit
from mono_core.learners.protocol import Watcher


def echo(channel, value):
    return value


def until_stopped(channel):
    channel.publish(os.getpid())
    channel.stop_requested.wait(120)
    return "stopped politely"


def refuse(channel):
    raise InputError("No.")


def crash(channel):
    return 1 / 0


def deaf_fit(channel, network, patterns, settings, *judges):
    class Stuck(Watcher):
        def on_step(self, step, best):
            channel.publish(step, best)
            time.sleep(120)

    fit(network, patterns, settings, Stuck())
