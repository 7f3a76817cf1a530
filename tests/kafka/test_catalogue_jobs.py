"""Catalogues and documents as jobs, on a real broker."""

import csv

import openpyxl

from support.queue_profiles import ENGINES
from support.traffic import made_up_outputs
from syscomb.core.limits import CHUNK_SEGMENTS


def test_a_catalogues_job_gives_the_bytes_of_combine_also_when_collected_later(pipeline, tmp_path):
    segments = made_up_outputs(CHUNK_SEGMENTS + 300, ENGINES)
    with (table := tmp_path / "all.csv").open("w", newline="") as file:
        # Sources recur far apart, and so in other records of the queue.
        rows = [[segments[n % 700][0], *map(outputs.get, ENGINES)] for n, (_, outputs) in enumerate(segments)]
        csv.writer(file).writerows([["source", *ENGINES], *rows])
    expected = pipeline.run("combine", table).stdout
    assert expected != pipeline.run("combine", table, "--document", "").stdout
    job = pipeline.run("submit", table, "--detach").stdout.decode().strip()
    assert pipeline.run("collect", job, table, "--review", tmp_path / "r.xlsx").stdout == expected
    assert openpyxl.load_workbook(tmp_path / "r.xlsx").active.max_row == 1 + len(segments)
    assert pipeline.run("submit", table, "--resume", job).stdout == expected
    table.write_text("source,a\nx,y\n")
    assert "had other input" in pipeline.run("collect", job, table, check=False).stderr
