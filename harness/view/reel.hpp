// A run as the viewer plays it back: paths and tracks, with only their changes kept.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

class Reel {
 public:
  void advance_to(Tick tick) { tick_ = tick; }

  // Where a body is in this tick, in pixels. It is gone once it is no longer placed.
  void place(const std::string& body, double x, double y);
  // A value that holds from this tick on.
  void note(const std::string& track, const Value& value);

  // Body -> tick, x, y of each bend in its path, each as a step from the one before.
  Value paths();
  // Track -> tick, value, tick, value...
  Value tracks() const;

 private:
  struct Spot {
    Tick tick = 0;
    std::array<double, 2> at{};
  };

  // A path runs straight from its last bend for as long as some speed keeps it near every spot.
  struct Path {
    Spot bend;
    Spot last;
    std::array<double, 2> least_speed{};
    std::array<double, 2> most_speed{};
    List steps;

    void bend_at(const Spot& spot);
    bool reaches(const Spot& spot);
  };

  Tick tick_ = 0;
  std::map<std::string, Path> paths_;
  std::map<std::string, List> tracks_;
};

// Puts one game's runs on a reel.
class Stage {
 public:
  virtual ~Stage() = default;

  // `map` (rows of `#`, `.` and `X`), `tile` (its size in pixels), and whatever else never changes.
  virtual Value scenery() const = 0;
  virtual void film(Reel& reel) = 0;
};

}  // namespace cairn
