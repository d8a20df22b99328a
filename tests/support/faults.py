"""Readers that go wrong. They are here so that the child process can import them."""

import os
import time


def chatter(_on_page):
    os.write(1, b"noise\n")
    return os.getpid()


def stumble(_on_page):
    return 1 / 0


def crash(_on_page):
    os._exit(11)


def hang(_on_page):
    time.sleep(60)


def swell(on_page):
    return b"x" * (5 * 10**8), hang(on_page)
