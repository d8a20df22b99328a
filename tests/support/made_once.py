"""What a program makes once, and a thousand tests would each make again. All of it is real."""

import functools
import shutil
from contextlib import closing, contextmanager

import httpcore2
import pytest
import sqlalchemy as sa

from planlearn.models.embedder import Embedder
from planlearn.progress import silent
from planlearn.store.backends.sqlite import Sqlite
from planlearn.store.database import Store

MIGRATE = Store._migrate
"""For the tests of migrating itself."""


@contextmanager
def one_embedder(name, cache):
    """One loaded model, which embeds no text twice."""
    real = Embedder(name, cache)
    real.load(silent)
    load, embed, remembered = Embedder.load, Embedder._embed, functools.cache(real._embed)

    def is_shared(embedder):
        return (embedder.name, embedder._hub._folder) == (real.name, real._hub._folder)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Embedder, "load", lambda one, report: is_shared(one) or load(one, report))
        patch.setattr(
            Embedder,
            "_embed",
            lambda one, text: remembered(text) if is_shared(one) else embed(one, text),
        )
        yield


@contextmanager
def one_migration(folder):
    """A new SQLite file is a copy of one that the migrations have made."""
    with closing(Store(folder)) as migrated:
        template = migrated.backend.path

    def copy_or_migrate(store, found):
        if isinstance(store.backend, Sqlite) and not store.backend.path.exists():
            shutil.copy(template, store.backend.path)
        else:
            MIGRATE(store, found)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "_migrate", copy_or_migrate)
        yield


@contextmanager
def one_compiler():
    """SQLAlchemy keeps a compiled statement for each engine and dialect, so these are shared."""
    create, dialects, compiled = sa.create_engine, {}, {}

    def sharing(url, **options):
        engine = create(url, **options)
        engine.update_execution_options(compiled_cache=compiled)
        if url in dialects and dialects[url].server_version_info:  # It has met its database.
            engine.dialect = dialects[url]
        dialects[url] = engine.dialect
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sa, "create_engine", sharing)
        yield


@contextmanager
def one_trust_store():
    """Each HTTP client reads all of the system's certificates."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            httpcore2, "default_ssl_context", functools.cache(httpcore2.default_ssl_context)
        )
        yield
