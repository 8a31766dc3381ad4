// Splits input into numbered lines, without ever holding more than the limit of one.
#pragma once

#include <functional>
#include <istream>
#include <string>
#include <string_view>

#include "sim/core/node.hpp"

namespace cairn {

class LineReader {
 public:
  LineReader(std::istream& input, std::string name) : input_(input), name_(std::move(name)) {}

  // Moves to the next line that is neither blank nor a `#` or `//` comment. False at the end.
  bool next();

  std::string_view text() const;  // Only its start, if the line is past the limit.
  std::string place() const;      // "script.jsonl: line 3"
  Value json() const;             // Throws Error.

  // Whether the input ended in this line, with no line feed.
  bool is_cut_short() const { return cut_short_; }

  // Called whenever all the input that has come so far is used up.
  std::function<void()> before_waiting;

 private:
  bool read_line();

  std::istream& input_;
  std::string name_;
  std::string line_;
  std::int64_t number_ = 0;
  bool too_long_ = false;
  bool cut_short_ = false;
};

}  // namespace cairn
