#include "recorder/log/reader.hpp"

#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

constexpr const char* out_of_order = "a frame is missing, repeated or out of order";

}  // namespace

LogReader::LogReader(const std::string& path) : LogReader(open_input(path), input_name(path)) {}

LogReader::LogReader(std::unique_ptr<std::istream> input, std::string name)
    : input_(std::move(input)), name_(std::move(name)), frames_(*input_) {
  if (!frames_.starts_with_frame()) {
    fail(
        "{}: not a cairn log: it does not start with a zstd frame (`cairn import` reads the text "
        "form)",
        name_);
  }
  try {
    read_header();
  } catch (const Damage& damage) {
    if (!frame_.empty() && unread_.data() != nullptr)
      fail("{}: not a cairn log: {}", name_, damage.what());
    throw HeaderDamage(fmt::format("{}: {} in its header, so nothing can be read: {}", name_,
                                   damage.torn ? "torn" : "damaged", damage.what()),
                       damage.torn);
  }
}

void LogReader::read_header() {
  std::optional<Record> record = read_record();
  if (!record) fail("{}: not a cairn log: it is empty", name_);
  if (const auto* newer = std::get_if<NewerFormat>(&*record)) {
    fail("{}: too new: the log has format version {}, and this cairn reads up to {}", name_,
         newer->version, format_version);
  }
  auto* header = std::get_if<Header>(&*record);
  if (header == nullptr)
    throw HeaderDamage(
        fmt::format("{}: damaged: it does not start with a header: {}", name_, out_of_order),
        /*is_torn=*/false);
  header_ = std::move(*header);
}

std::optional<Record> LogReader::read_record() {
  while (unread_.empty()) {
    if (!frames_.next(frame_)) return std::nullopt;
    unread_ = frame_;
  }
  return decode(unread_);
}

const TickRecord* LogReader::next() {
  try {
    if ((!input_cursor_ || input_cursor_->done()) && !read_range()) return nullptr;
    tick_.tick = ticks_read_;
    tick_.answered = result_cursor_.has_value();
    tick_.rejected.clear();
    tick_.loot.clear();
    tick_.check.reset();
    tick_.hash.reset();
    tick_.keyframe.clear();
    if (!tick_.own_ids.is_null()) tick_.own_ids = {};
    input_cursor_->read_tick(tick_.actions);
    if (result_cursor_) result_cursor_->read_tick(tick_);
    ++ticks_read_;
    return &tick_;
  } catch (const Damage& damage) {
    note_damage(damage);
    input_cursor_.reset();
    return nullptr;
  }
}

// Reads inputs and their results. Only one last tick may come without results.
bool LogReader::read_range() {
  if (ending_) return false;
  input_cursor_.reset();
  result_cursor_.reset();
  for (inputs_ = {ticks_read_}; !result_cursor_ && !ending_;) {
    try {
      std::optional<Record> record = read_record();
      if (!record) throw Damage("the file ends before the end record", /*is_torn=*/true);
      if (const auto* end = std::get_if<End>(&*record)) {
        read_end(*end);
      } else if (auto* inputs = std::get_if<Inputs>(&*record)) {
        if (inputs_.tick_count() > 0 || inputs->first_tick != ticks_read_)
          throw Damage(out_of_order);
        check_columns(*inputs, header_.info.verbs);
        inputs_ = std::move(*inputs);
      } else if (auto* results = std::get_if<Results>(&*record);
                 results != nullptr && inputs_.tick_count() > 0) {
        check_columns(*results, inputs_);
        if (!results->keyframe.empty()) {
          last_keyframe_ = frames_.unpack_keyframe(results->keyframe, last_keyframe_);
          results->keyframe = last_keyframe_;
        }
        results_ = std::move(*results);
        result_cursor_.emplace(results_);
      } else {
        throw Damage(out_of_order);
      }
    } catch (const Damage& damage) {
      note_damage(damage);
    }
  }
  if (result_cursor_ || inputs_.tick_count() == 1)
    input_cursor_.emplace(inputs_, header_.info.verbs);
  return input_cursor_.has_value();
}

void LogReader::read_end(const End& end) {
  if (inputs_.tick_count() > 1 || end.answered_ticks != ticks_read_ ||
      end.ticks != ticks_read_ + inputs_.tick_count()) {
    throw Damage(fmt::format("the end record counts {} ticks: {}", end.ticks, out_of_order));
  }
  if (!unread_.empty() || frames_.next(frame_)) throw Damage("there is more after the end record");
  ending_ = {Condition::sound, end.reason};
}

void LogReader::note_damage(const Damage& damage) {
  ending_ = {damage.torn ? Condition::torn : Condition::damaged,
             fmt::format("at byte {}: {}", frames_.frame_offset(), damage.what())};
}

void LogReader::look_ahead(const std::function<bool(std::vector<Action>&)>& look) const {
  if (tick_.tick != inputs_.first_tick) return;
  std::vector<Action> actions;
  try {
    for (InputCursor cursor(inputs_, header_.info.verbs); !cursor.done();) {
      cursor.read_tick(actions);
      if (!look(actions)) return;
    }
  } catch (const Damage&) {
    return;  // `next` will come to it.
  }
}

}  // namespace cairn
