"""A version as people are shown it."""


def short_version(fingerprint: str) -> str:
    return fingerprint[:7]
