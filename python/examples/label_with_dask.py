"""Adds a `distance` column to boards in Parquet, on as many machines as a Dask cluster has.

python label_with_dask.py SCHEDULER_ADDRESS boards/ labelled/
"""

import sys

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client
from fewest import puzzle


def with_distances(frame: pd.DataFrame, shape: tuple[int, int]) -> pd.DataFrame:
    # The first task on a machine builds the table. The others wait for it, or find it, and map the same file.
    puzzle.build_table(shape)
    # Dask already runs a task on each core.
    return frame.assign(distance=puzzle.distances(frame["board"], shape=shape, threads=1))


def label(source: str, target: str, shape: tuple[int, int] = (4, 4)) -> None:
    boards = dd.read_parquet(source)
    columns = {**boards.dtypes.to_dict(), "distance": "int16"}
    labelled = boards.map_partitions(with_distances, shape, meta=columns)
    # Dask would guess that a column of lists holds text.
    labelled.to_parquet(target, write_index=False, schema=None)


if __name__ == "__main__":
    with Client(sys.argv[1]):
        label(sys.argv[2], sys.argv[3])
