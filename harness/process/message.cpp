#include "harness/process/message.hpp"

#include "harness/process/lines.hpp"
#include "sim/core/json.hpp"

namespace cairn {

void Message::put_value(const Value& value) { put(to_json(value)); }

Value Message::take_value(std::string_view& rest) {
  JsonLines lines;
  Problems problems;
  lines.read(take<std::string>(rest), problems);
  problems.throw_errors();
  return lines.take_last();
}

}  // namespace cairn
