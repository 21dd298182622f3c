"""The figures as Prometheus reads them. Every label's values are written here, so none can be somebody's name."""

import logging
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from math import nan
from typing import Protocol

from django.conf import settings
from django.db import Error
from django.utils import timezone
from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily
from prometheus_client.registry import Collector

from games.live.registry import TableRegistry
from games.monitoring import days, figures

logger = logging.getLogger(__name__)

current: ContextVar[CollectorRegistry] = ContextVar("metrics")


class Lane(Protocol):
    waiting: int
    refused: int


def new_registry(tables: TableRegistry, lanes: Mapping[str, Lane]) -> CollectorRegistry:
    registry = CollectorRegistry()
    for collector in (SiteFigures(), ProcessFigures(tables), LaneFigures(lanes), tables.delays.histogram):
        registry.register(collector)
    ProcessCollector(namespace="cardgames", registry=registry)
    return registry


class SiteFigures(Collector):
    """The same from every process."""

    def collect(self) -> Iterator[Metric]:
        yield _gauge("people_online", "The site: players and visitors with a page open.", figures.people_online())
        try:
            stored = list(self._from_the_database())
        except Error as error:
            # Left out, since a zero would say that all is quiet.
            logger.error("Cannot read the figures for /metrics: %s", " ".join(str(error).split()))
            stored = []
        yield _gauge("database_up", "This process: 1 if it could read the site's figures just now.", bool(stored))
        yield from stored

    def _from_the_database(self) -> Iterator[Metric]:
        today, running = days.today(), figures.running()
        yield _gauge("players_today", "The site: people and guests in today's matches.", today.players)
        yield _gauge("matches_today", "The site: matches that ended after the deal, since 00:00 UTC.", today.matches)
        paces = {"live": running.live, "correspondence": running.correspondence}
        yield _gauges("matches_running", "The site: matches with both seats taken and no result yet.", "pace", paces)
        yield _gauge("tournaments_running", "The site: tournaments that have started and go on.", running.tournaments)

        queues, now = {"follow_ups": figures.follow_ups(), "reviews": figures.reviews()}, timezone.now()
        waiting = {name: queue.waiting for name, queue in queues.items()}
        ages = {name: max((now - (queue.oldest or now)).total_seconds(), 0) for name, queue in queues.items()}
        failing = {name: queue.failing for name, queue in queues.items()}
        yield _gauges("work_waiting", "The site: jobs that are not done yet.", "queue", waiting)
        yield _gauges("work_oldest_age_seconds", "The site: how long the oldest job has waited.", "queue", ages)
        yield _gauges("work_failing", "The site: jobs that have failed.", "queue", failing)


class ProcessFigures(Collector):
    """These need no database."""

    def __init__(self, tables: TableRegistry) -> None:
        self._tables = tables

    def collect(self) -> Iterator[Metric]:
        recent, backup = self._tables.delays.recent(), figures.last_backup()
        median, p99 = (recent.median, recent.p99) if recent else (nan, nan)
        yield _gauge("move_delay_median_seconds", "This process: the median delay of its recent moves.", median)
        yield _gauge("move_delay_p99_seconds", "This process: the 99th percentile of the same.", p99)
        yield _gauge("writer_up", "This process: 0 if it has just failed to store a move.", self._tables.store.healthy)
        backed_up_at = backup.timestamp() if backup else 0
        yield _gauge("last_backup_timestamp_seconds", "This process's data folder: 0 if it notes none.", backed_up_at)
        yield InfoMetricFamily("cardgames_build", "This process: its version.", {"version": settings.VERSION})


class LaneFigures(Collector):
    def __init__(self, lanes: Mapping[str, Lane]) -> None:
        self._lanes = lanes

    def collect(self) -> Iterator[Metric]:
        waiting = {name: lane.waiting for name, lane in self._lanes.items()}
        yield _gauges("requests_waiting", "This process: requests in its queue.", "lane", waiting)
        meaning = "This process: requests that found its queue full."
        refused = CounterMetricFamily("cardgames_requests_refused", meaning, labels=["lane"])
        for name, lane in self._lanes.items():
            refused.add_metric([name], lane.refused)
        yield refused


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"cardgames_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"cardgames_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
