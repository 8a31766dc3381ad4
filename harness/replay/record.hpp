// Records a run that bots play, or that a text form spells out.
#pragma once

#include "harness/remote/games.hpp"
#include "harness/run/session.hpp"
#include "recorder/io/line_reader.hpp"
#include "recorder/log/text_parser.hpp"
#include "recorder/log/writer.hpp"
#include "recorder/recording.hpp"

namespace cairn {

// A header for a new run, with the game's defaults spelt out in its setup.
Header new_header(const LoadedGame& game, Seed seed, const Value& setup);

// A session whose ticks go into a log.
class RecordedSession : public Session {
 public:
  RecordedSession(const LoadedGame& game, const Header& header, ByteSink sink);

  // With no reason, it is whether the run has finished.
  void finish(std::string reason = "") { recording_.finish(driver(), std::move(reason)); }

  // Plays up to a tick that the sim does not survive, and ends the log with that tick's actions.
  void play_to_crash(Actor& source, Tick fatal_tick);

 private:
  Recording recording_;
};

class ScriptFile final : public Actor {
 public:
  // Reads the header, if there is one. It plays for `ticks`, or else through its last line.
  ScriptFile(const std::string& path, Games& games, const RunChoice& choice,
             std::optional<Tick> ticks);

  const LoadedGame& game() const { return *game_; }
  std::optional<Seed> seed() const { return seed_; }
  Header header(Seed seed) const;
  // Errors in the setup name the header's line.
  RecordedSession start(const Header& header, ByteSink sink) const;
  bool act(Tick tick, const Run& run, const Events& last, std::vector<Action>& actions) override;

 private:
  void read_line();

  std::unique_ptr<std::istream> input_;
  LineReader lines_;
  bool has_line_;
  std::optional<Tick> ticks_;
  Tick ticks_read_ = 0;
  std::optional<LoadedGame> game_;
  std::optional<Seed> seed_;
  Value setup_ = Object{};
  Value header_line_;
  std::string header_place_;
  std::optional<TextParser> parser_;
  std::deque<TickRecord> coming_;  // Those with actions.
};

}  // namespace cairn
