"""The languages in which a starter can be written, besides Python."""

from typing import NamedTuple


class Language(NamedTuple):
    file: str
    build: str
    run: str


LANGUAGES = {
    "c": Language("bot.c", "cc -O2 -o bot bot.c -lm", "./bot"),
    "cpp": Language("bot.cpp", "c++ -O2 -std=c++17 -o bot bot.cpp", "./bot"),
    # One thread collects garbage, and the heap fits the default limit on memory.
    "java": Language(
        "Bot.java", "javac -encoding UTF-8 Bot.java", "java -XX:+UseSerialGC -Xmx768m -cp . Bot"
    ),
    "javascript": Language("bot.js", "", "node bot.js"),
    "rust": Language("bot.rs", "rustc -O --edition 2021 bot.rs", "./bot"),
}
