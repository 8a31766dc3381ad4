// Results go to standard output, and messages to standard error. Users' text stays text.
#pragma once

#include "sim/core/value.hpp"

namespace cairn {

enum class Colour { none, green, blue, magenta, yellow, red };

// Call it first: messages then reach the user even from a worker, whose standard error is taken.
void open_terminal();

// Control characters but line feeds are spelt out. Throws Error if it cannot write.
void print(std::string_view text, Colour colour = Colour::none);
void print_line(std::string_view text, Colour colour = Colour::none);
void print_json(const Value& value);
// For text that is no terminal's to read, such as JSON Lines.
void print_data(std::string_view text);
// For a document that is printed as it grows: the members of `opening`, and the start of a list.
void print_json_opening(const Value& opening, std::string_view list);
void flush_output();

void message(std::string_view text);

Colour colour_of_rarity(std::string_view rarity);

// A bar on standard error, if that is a terminal. Printing anything wipes it.
void show_progress(double done, std::string_view note);
void wipe_progress();

}  // namespace cairn
