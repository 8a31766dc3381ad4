#include "recorder/io/line_reader.hpp"

#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {

bool LineReader::next() {
  while (read_line()) {
    if (too_long_ || (!text().empty() && !text().starts_with('#') && !text().starts_with("//")))
      return true;
  }
  return false;
}

bool LineReader::read_line() {
  std::streambuf& input = *input_.rdbuf();
  if (!too_long_) ++number_;
  line_.clear();
  for (;;) {
    if (before_waiting && input.in_avail() <= 0) before_waiting();
    const int byte = input.sbumpc();
    if (byte == std::istream::traits_type::eof() && line_.empty()) return false;
    if (too_long_) {  // This is the rest of the last line.
      too_long_ = byte != '\n' && byte != std::istream::traits_type::eof();
      number_ += too_long_ ? 0 : 1;
    } else if (byte == '\n' || byte == std::istream::traits_type::eof()) {
      cut_short_ = byte != '\n';
      return true;
    } else {
      line_ += static_cast<char>(byte);
      too_long_ = line_.size() > limits::line_bytes;
      if (too_long_) return true;
    }
  }
}

std::string_view LineReader::text() const { return trim(without_bom(line_)); }

std::string LineReader::place() const { return fmt::format("{}: line {}", name_, number_); }

Value LineReader::json() const {
  if (too_long_) fail("{}: longer than the limit of {} bytes", place(), limits::line_bytes);
  try {
    return parse_json(text(), place());
  } catch (const Error&) {
    if (line_.starts_with("\x28\xB5\x2F\xFD"))
      fail("{}: it is compressed, as a log is; `cairn export` gives a log's text form", name_);
    if (is_utf8(text()) && text().find('\r') != std::string_view::npos)
      fail("{}: lines end in a carriage return alone; save the file with LF or CRLF", place());
    if (is_utf8(text())) throw;
    fail("{}: not UTF-8 text; save the file with the UTF-8 encoding", place());
  }
}

}  // namespace cairn
