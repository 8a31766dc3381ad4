// Records a run that bots play, or that a text form spells out.
#pragma once

#include "harness/games.hpp"
#include "recorder/io/line_reader.hpp"
#include "recorder/recording.hpp"

namespace cairn {

// What the command line says of a run. It overrides a text form's header.
struct RunChoice {
  std::string game{};
  std::string data{};
  std::optional<Seed> seed{};
  Value setup = Object{};
};

Value with_defaults(const Kit& kit, Value setup);
// A header for a new run, with the game's defaults spelt out in its setup.
Header new_header(const Subject& subject, Seed seed, const Value& setup);

// Until the run is finished, the actor stops or `most_ticks` have passed.
void record_actor(Recording& recording, Actor& actor, std::optional<Tick> most_ticks);

class ScriptFile {
 public:
  // Reads the header, if there is one.
  ScriptFile(const std::string& path, Games& games, const RunChoice& choice);

  const Subject& subject() const { return *subject_; }
  std::optional<Seed> seed() const { return seed_; }
  Header header(Seed seed) const;
  Recording start(const Header& header, ByteSink sink) const;
  // For `ticks`, or else through the last action.
  void play(Recording& recording, std::optional<Tick> ticks);

 private:
  std::unique_ptr<std::istream> input_;
  LineReader lines_;
  bool has_line_;
  std::optional<Subject> subject_;
  std::optional<Seed> seed_;
  Value setup_ = Object{};
  Value header_line_;
  std::string header_place_;
};

}  // namespace cairn
