#!/usr/bin/env bash
# Zip this and run_autograder with the rubric, the files that it names, and the arena's wheel
# (`pip wheel --no-deps .`). Choose a base image with Python 3.11 or later.
set -euo pipefail
apt-get update
apt-get install -y python3-venv
cd "${AUTOGRADER:-/autograder}"
python3 -m venv venv
venv/bin/pip install source/*.whl
