"""A real Dask scheduler and workers, each a process that listens on loopback only."""

import json
import os
import subprocess
import sys

import psutil

from tests.waiting import wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, *options):
        self.folder = folder
        self.processes = {}
        folder.mkdir(exist_ok=True)
        file = folder / "scheduler.json"
        self._start("scheduler", "scheduler", "--port", 0, "--scheduler-file", file, *options)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, *names, threads=1, env=None, options=()):
        for name in names:
            own = ["--name", name, "--nthreads", threads, "--local-directory", self.folder / name]
            self._start(name, "worker", self.address, "--no-nanny", *own, *options, env=env)
        for name in names:
            wait_until(lambda name=name: "Registered to" in self.log(name))

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def descendants(self, name):
        return psutil.Process(self.processes[name].pid).children(recursive=True)

    def kill(self, *names):
        for name in names:
            process = self.processes.pop(name)
            process.kill()
            process.wait()

    def close(self):
        self.kill(*self.processes)

    def _start(self, name, *words, env=None):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-P", "-m", "dask", *map(str, words), *LOOPBACK],
                cwd=self.folder,
                env=os.environ | (env or {}),
                stdout=log,
                stderr=log,
            )
