#include "harness/cli/terminal.hpp"

#include <fcntl.h>
#include <fmt/color.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>

#include <algorithm>
#include "recorder/io/files.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

int messages = STDERR_FILENO;
bool colourful = false;
std::atomic<bool> progress_shown = false;

// A message that cannot be written has nowhere else to go.
void write_message(std::string_view text) {
  std::ignore = write(messages, text.data(), text.size());
}

}  // namespace

void open_terminal() {
  // The next file to be opened would take the place of a closed stream, and get what is printed.
  // These stand-ins can be neither read nor written.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/", O_PATH);
  }
  messages = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const char* const no_colour = std::getenv("NO_COLOR");
  colourful = isatty(STDOUT_FILENO) == 1 && (no_colour == nullptr || *no_colour == '\0');
}

void print(std::string_view text, Colour colour) {
  using Ink = fmt::terminal_color;
  constexpr std::array inks{Ink::white, Ink::green, Ink::blue, Ink::magenta, Ink::yellow, Ink::red};
  const std::string safe = printable_lines(text);
  print_data(colourful && colour != Colour::none
                 ? fmt::format(fmt::fg(inks.at(static_cast<std::size_t>(colour))), "{}", safe)
                 : safe);
}

void print_line(std::string_view text, Colour colour) {
  print(printable(text), colour);
  print_data("\n");
}

void print_json(const Value& value) { print_data(to_indented_json(value) + '\n'); }

void print_json_opening(const Value& opening, std::string_view list) {
  const std::string members = to_json(opening);
  print_data(fmt::format("{},\"{}\":[", members.substr(0, members.size() - 1), list));
}

void print_data(std::string_view text) {
  wipe_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    fail_system("standard output", "write");
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_system("standard output", "write");
}

void message(std::string_view text) {
  wipe_progress();
  std::fflush(stdout);
  write_message(printable_lines(text) + '\n');
}

Colour colour_of_rarity(std::string_view rarity) {
  static const std::map<std::string_view, Colour> colours{{"uncommon", Colour::green},
                                                          {"rare", Colour::blue},
                                                          {"epic", Colour::magenta},
                                                          {"unique", Colour::yellow}};
  return colours.contains(rarity) ? colours.at(rarity) : Colour::none;
}

void show_progress(double done, std::string_view note) {
  constexpr std::size_t width = 24;
  static const bool on_terminal = isatty(messages) == 1;
  static auto due = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  if (!on_terminal || std::chrono::steady_clock::now() < due) return;
  due = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  done = std::clamp(done, 0.0, 1.0);
  std::fflush(stdout);
  write_message(fmt::format("\r[{:<{}}] {:3.0f}% {}\033[K",
                            std::string(static_cast<std::size_t>(done * width), '#'), width,
                            100 * done, note));
  progress_shown = true;
}

void wipe_progress() {
  if (progress_shown.exchange(false)) write_message("\r\033[K");
}

}  // namespace cairn
