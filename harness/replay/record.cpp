#include "harness/replay/record.hpp"

#include "harness/extras.hpp"
#include "recorder/io/files.hpp"
#include "recorder/log/text_parser.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

Value with_defaults(const Kit& kit, Value setup) {
  for (const Member& usual : extras_of(kit).setup.members()) {
    if (setup.find(usual.key) == nullptr) setup.set(usual.key, usual.value);
  }
  return setup;
}

Header new_header(const Subject& subject, Seed seed, const Value& setup) {
  return make_header(subject.info(), subject.pack(), seed, with_defaults(subject.kit(), setup));
}

void record_actor(Recording& recording, Actor& actor, std::optional<Tick> most_ticks) {
  const Driver& driver = recording.driver();
  std::vector<Action> actions;
  while (driver.ticks() < most_ticks.value_or(limits::ticks_per_log) && !driver.run().finished()) {
    actions.clear();
    if (!actor.act(driver.ticks(), driver.run(), driver.events(), actions)) return;
    recording.step(actions);
  }
}

ScriptFile::ScriptFile(const std::string& path, Games& games, const RunChoice& choice)
    : input_(open_input(path)),
      lines_(*input_, input_name(path)),
      has_line_(lines_.next()),
      seed_(choice.seed) {
  if (!has_line_) fail("{}: it is empty", input_name(path));
  Header header;
  if (Value line = lines_.json(); is_header_line(line)) {
    header_place_ = lines_.place();
    header = read_header_line(Node(line, header_place_));
    if (!seed_ && !line["seed"].is_null()) seed_ = header.seed;
    header_line_ = std::move(line);
    has_line_ = lines_.next();
  }
  const Kit& kit = choice.game.empty() ? games.kit_named_in(header_place_, header.info.game)
                                       : games.kit(choice.game);
  const bool own_pack = choice.data.empty() && !header.pack.empty();
  subject_ = own_pack ? Subject(kit, header.pack, input_name(path) + ": its pack")
                      : load_subject(kit, choice.data);
  setup_ = header.setup;
  setup_.set_all(choice.setup);
}

Header ScriptFile::header(Seed seed) const {
  Header header = new_header(*subject_, seed, setup_);
  read_into(header.info.rules, Node(header_line_, header_place_)["rules"], Absent::keeps_default);
  header.note = header_line_["note"].text();
  return header;
}

Recording ScriptFile::start(const Header& header, ByteSink sink) const {
  try {
    return {subject_->game(), header, std::move(sink)};
  } catch (const Error& error) {
    if (header_line_.is_null()) throw;
    fail("{}: {}", header_place_, error.what());
  }
}

void ScriptFile::play(Recording& recording, std::optional<Tick> ticks) {
  const auto idle_until = [&](Tick tick) {
    while (recording.driver().ticks() < tick) recording.step({});
  };
  TextParser parser(subject_->info(), header_line_["numbered"].flag(), [&](const TickRecord& tick) {
    if (tick.actions.empty() || (ticks && tick.tick >= *ticks)) return;
    idle_until(tick.tick);
    recording.step(tick.actions);
  });
  for (; has_line_; has_line_ = lines_.next()) parser.read(lines_.json(), lines_.place());
  parser.finish();
  idle_until(ticks.value_or(0));
}

}  // namespace cairn
