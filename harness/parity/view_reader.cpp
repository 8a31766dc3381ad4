#include "harness/parity/view_reader.hpp"

#include "recorder/io/files.hpp"
#include "recorder/live/view_writer.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

ViewReader::ViewReader(const std::string& path)
    : input_(open_input(path)), lines_(*input_, input_name(path)) {
  if (!lines_.next()) return;
  const Value line = lines_.json();
  const Node node(line, lines_.place());
  if (!node["cairn_view"].present())
    node.error(R"(not a view: it must open with a line such as {"cairn_view":1,"player":1})");
  if (node["cairn_view"].integer(1, INT32_MAX) > view_version)
    node.error("too new: this cairn reads views of version 1");
  read_into(header_, node, Absent::keeps_default);
  read_into(header_.player, node["player"]);
  read_next();
}

bool ViewReader::advance_to(Tick tick) {
  for (; next_tick_ && *next_tick_ <= tick; read_next()) {
    last_heard_ = *next_tick_;
    if (next_.members().size() == 1) continue;
    picture_ = std::move(next_);
    picture_tick_ = last_heard_;
  }
  return next_tick_ || last_heard_ >= tick;
}

void ViewReader::read_next() {
  next_tick_.reset();
  if (!lines_.next()) return;
  try {
    next_ = lines_.json();
  } catch (const Error&) {
    if (lines_.is_cut_short()) return;  // The client died as it wrote.
    throw;
  }
  const Node node(next_, lines_.place());
  next_tick_ = node["tick"].integer(0, limits::ticks_per_log);
  if (*next_tick_ < last_heard_)
    node.error(fmt::format("tick {} comes after tick {}: lines must be in tick order", *next_tick_,
                           last_heard_));
}

}  // namespace cairn
