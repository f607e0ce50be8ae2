"""Carry out orders on a Dask cluster whose workers see the same files under the same paths."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Any

from adorner.batch.orders import Order
from adorner.batch.outcomes import Outcome
from adorner.errors import AdornerError, UsageError


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask", "Install adorner with its [dask] extra") from None
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        cause = f"no Dask scheduler answers at {address} ({error})"
        raise UsageError(cause, "Give the address that the scheduler printed, such as tcp://HOST:8786") from None


def _anchored(order: Order) -> Order:
    """Workers have working directories of their own."""
    return replace(order, source=order.source.absolute(), target=order.target and order.target.absolute())


def on_cluster(orders: Iterable[Order], address: str) -> Generator[Outcome, None, None]:
    """Yield outcomes as they come. Dask gives the files of a dead worker to another."""
    with _connect(address) as client:
        from distributed import as_completed

        listed = list(orders)
        futures = client.map(Order.carry_out, [_anchored(order) for order in listed], pure=False)
        ordered = dict(zip(futures, listed, strict=True))
        del futures
        for future in as_completed(list(ordered), loop=client.loop):
            order = ordered.pop(future)
            try:
                outcome = replace(future.result(), source=order.source, target=order.target)
            except Exception as error:
                cause = f"the cluster could not finish it ({type(error).__name__})"
                outcome = order.failure(AdornerError(cause, "See the workers' logs, then run again with --resume"))
            yield outcome
