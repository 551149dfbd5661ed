"""The choices and defaults that `--help` shows, kept apart from the plan, which is slow to load."""

from typing import Literal, get_args

Model = Literal["normalized", "logistic"]
MODELS: tuple[Model, ...] = get_args(Model)
PairingSystem = Literal["round-robin", "swiss", "knockout"]
PAIRINGS: tuple[PairingSystem, ...] = get_args(PairingSystem)
Method = Literal["elo", "nash"]
METHODS: tuple[Method, ...] = get_args(Method)
OUTPUT_FORMATS = ("table", "json", "jsonl", "csv")

WIN_MOVES = 3
DRAW_MOVES = 8
TUNING_PAIRS = 1_000
STEP_PAIRS = 8
PERTURBATION = 0.15
