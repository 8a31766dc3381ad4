"""Tells the game's own files from the library's, the runtime's and those of installed packages."""
import functools
import os
import types

COUNTER = "__cairn_ran__"
"""The built-in in which the game's code looks up each line's number, when cairn wants coverage."""

_LIBRARY = os.path.dirname(os.path.abspath(__file__)) + os.sep
_RUNTIME = os.path.dirname(os.path.abspath(functools.__file__)) + os.sep
_INSTALLED = {"site-packages", "dist-packages"}


def is_the_librarys(file: str) -> bool:
    return file.startswith(_LIBRARY)


@functools.cache
def is_the_games_file(file: str) -> bool:
    return (not file.startswith(("<frozen", _LIBRARY, _RUNTIME))
            and _INSTALLED.isdisjoint(file.split(os.sep)))


def place_of(frame: types.FrameType) -> str:
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def games_place(frame: types.FrameType | None) -> str | None:
    """Of the game's code that called the library, perhaps through other people's."""
    while frame and is_the_librarys(frame.f_code.co_filename):
        frame = frame.f_back
    while frame and not is_the_librarys(frame.f_code.co_filename):
        if is_the_games_file(frame.f_code.co_filename):
            return place_of(frame)
        frame = frame.f_back
    return None
