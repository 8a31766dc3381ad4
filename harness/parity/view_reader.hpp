// Reads a client's view, in step with a replay.
#pragma once

#include "recorder/io/line_reader.hpp"
#include "sim/core/game.hpp"

namespace cairn {

struct ViewHeader {
  std::uint32_t player = 0;
  std::string game;
  std::string run;
  std::vector<std::string> parts;   // Those that it shows; by default, all.
  std::vector<std::string> fields;  // The same, of each item.
  CAIRN_FIELDS(player, game, run, parts, fields)
};

// Throws Error for what is not a view, or a bad line.
class ViewReader {
 public:
  explicit ViewReader(const std::string& path);
  ViewReader(const ViewReader&) = delete;

  const ViewHeader& header() const { return header_; }

  // Takes in the lines up to this tick. False if the client never heard of it.
  bool advance_to(Tick tick);
  const Value& picture() const { return picture_; }  // Null before the first.
  Tick picture_tick() const { return picture_tick_; }
  std::optional<Tick> next_tick() const { return next_tick_; }

 private:
  void read_next();

  std::unique_ptr<std::istream> input_;
  LineReader lines_;
  ViewHeader header_;
  Value next_;
  std::optional<Tick> next_tick_;
  Tick last_heard_ = -1;
  Value picture_;
  Tick picture_tick_ = -1;
};

}  // namespace cairn
