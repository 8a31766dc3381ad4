// Holds a view against the server tick by tick. At each tick, the client must be showing what the
// server had at most `lag` ticks before. Without ticks, some timing of its lines must allow that.
#pragma once

#include <deque>

#include "harness/parity/subjects.hpp"

namespace cairn {

struct Lapse {
  std::string problem;
  Unlike unlike;
  std::optional<Tick> unshown_since{};  // If the client has only fallen behind.
};

class Follower {
 public:
  Follower(ViewReader& view, Subject& subject);

  // Takes in the lines that may be of this tick.
  void advance_to(Tick tick);
  bool has_ticks() const { return has_ticks_; }
  bool shows_anything_at(Tick tick) const {
    return pictures_.size() > 1 && pictures_[1].tick <= tick;
  }
  bool has_ended_before(Tick tick) const;

  // The client owes no picture up to this tick.
  void excuse(Tick tick);
  // Once the subject has looked at that tick.
  std::optional<Lapse> compare(Tick tick);
  // When the log has ended: a picture that the server never had.
  std::optional<Lapse> leftover() const;

 private:
  struct Picture {
    Tick tick = 0;
    Value shown;
    std::optional<Tick> agreed{};     // The last tick at which the server had this.
    std::optional<Unlike> nearest{};  // Since then.

    bool agreed_since(Tick since) const { return agreed >= since; }
  };

  void take_line();
  void hold_against_server(Picture& picture, Tick tick);
  std::optional<Lapse> compare_by_ticks(Tick tick);
  std::optional<Lapse> compare_in_order(Tick tick);
  static Lapse lapse_of(const Picture& picture);

  ViewReader& view_;
  Subject& subject_;
  Tick lag_;
  bool has_ticks_;
  std::deque<Picture> pictures_;
  bool is_blank_ = true;  // The first of them stands for the time before any line.
  Tick last_heard_ = -1;
};

}  // namespace cairn
