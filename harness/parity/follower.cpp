#include "harness/parity/follower.hpp"

#include <algorithm>

namespace cairn {

Follower::Follower(ViewReader& view, Subject& subject)
    : view_(view),
      subject_(subject),
      lag_(view.header().lag),
      has_ticks_(view.next()->tick.has_value()),
      pictures_{{INT64_MIN, subject.is_there_from_the_start() ? Value() : subject.read({}), -1}} {}

void Follower::take_line() {
  const ViewLine line = view_.take();
  last_heard_ = line.tick.value_or(last_heard_);
  if (line.picture.is_null()) return;
  Value shown = subject_.read(line);
  if (line.tick == pictures_.back().tick) pictures_.pop_back();
  if (has_ticks_ || shown != pictures_.back().shown)
    pictures_.push_back({last_heard_, std::move(shown)});
}

void Follower::advance_to(Tick tick) {
  while (has_ticks_ && view_.next() && view_.next()->tick <= tick + lag_) take_line();
}

bool Follower::has_ended_before(Tick tick) const {
  return !view_.next() && (has_ticks_ ? last_heard_ < tick : pictures_.back().agreed.has_value());
}

void Follower::excuse(Tick tick) {
  if (is_blank_) pictures_.front().agreed = tick;
}

void Follower::hold_against_server(Picture& picture, Tick tick) {
  if (picture.shown.is_null()) return;
  std::optional<Unlike> unlike = subject_.compare(picture.shown);
  if (!unlike) picture.agreed = tick;
  if (!unlike || !picture.nearest || unlike->fields.size() < picture.nearest->fields.size())
    picture.nearest = std::move(unlike);
}

std::optional<Lapse> Follower::compare(Tick tick) {
  return has_ticks_ ? compare_by_ticks(tick) : compare_in_order(tick);
}

std::optional<Lapse> Follower::compare_by_ticks(Tick tick) {
  for (; shows_anything_at(tick); is_blank_ = false) pictures_.pop_front();
  for (Picture& picture : pictures_) hold_against_server(picture, tick);
  const Picture& current = pictures_.front();
  if (current.shown.is_null() || current.agreed_since(tick - lag_)) return std::nullopt;
  return lapse_of(current);
}

// A picture can be the client's now if it, or the one before it, could be at the last tick.
std::optional<Lapse> Follower::compare_in_order(Tick tick) {
  const auto could_be = [&](std::size_t place) {
    return pictures_[place].agreed_since(tick - 1 - lag_);
  };
  for (std::size_t place = 0; place < pictures_.size(); ++place) {
    if (could_be(place) || (place > 0 && could_be(place - 1)))
      hold_against_server(pictures_[place], tick);
    while (place + 1 == pictures_.size() && could_be(place) && view_.next()) take_line();
  }
  const auto is_fresh = [&](const Picture& each) { return each.agreed_since(tick - lag_); };
  if (std::ranges::none_of(pictures_, is_fresh)) {
    Lapse lapse = lapse_of(pictures_.back());
    if (!lapse.unshown_since) lapse.problem += ", or an update never came";
    return lapse;
  }
  for (; !is_fresh(pictures_.front()); is_blank_ = false) pictures_.pop_front();
  return std::nullopt;
}

std::optional<Lapse> Follower::leftover() const {
  const auto found = std::ranges::find(pictures_, std::optional<Tick>(), &Picture::agreed);
  return found != pictures_.end() ? std::optional(lapse_of(*found)) : std::nullopt;
}

Lapse Follower::lapse_of(const Picture& picture) {
  const Unlike unlike = picture.nearest.value_or(Unlike());
  if (picture.agreed) return {"an update never came", unlike, *picture.agreed + 1};
  return {
      unlike.is_surplus ? "it shows what it should not" : "it shows other loot than the server has",
      unlike};
}

}  // namespace cairn
