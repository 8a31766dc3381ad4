#include "harness/replay/record.hpp"

#include "recorder/io/files.hpp"
#include "recorder/log/text_parser.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

Header new_header(const LoadedGame& game, Seed seed, const Value& setup) {
  return make_header(game.info(), game.pack(), seed, with_defaults(game.kit(), setup));
}

RecordedSession::RecordedSession(const LoadedGame& game, const Header& header, ByteSink sink)
    : Session(game.rules(), header.start()), recording_(header, std::move(sink)) {
  watch([this](const Step& step) { recording_.add(step.actions, driver()); });
}

void RecordedSession::play_to_crash(Actor& source, Tick fatal_tick) {
  play(source, fatal_tick);
  std::vector<Action> actions;
  source.act(ticks(), driver().run(), driver().events(), actions);
  recording_.finish_before_crash(actions);
}

ScriptFile::ScriptFile(const std::string& path, Games& games, const RunChoice& choice,
                       std::optional<Tick> ticks)
    : input_(open_input(path)),
      lines_(*input_, input_name(path)),
      has_line_(lines_.next()),
      ticks_(ticks),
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
  game_ = own_pack ? LoadedGame(kit, header.pack, input_name(path) + ": its pack")
                   : load_game(kit, choice.data);
  setup_ = header.setup;
  setup_.set_all(choice.setup);
  parser_.emplace(game_->info(), Node(header_line_, header_place_), [this](const TickRecord& tick) {
    ticks_read_ = tick.tick + 1;
    if (!tick.actions.empty() && tick.tick < ticks_.value_or(Session::no_limit))
      coming_.push_back(tick);
  });
}

Header ScriptFile::header(Seed seed) const {
  Header header = new_header(*game_, seed, setup_);
  read_into(header.info.rules, Node(header_line_, header_place_)["rules"], Absent::keeps_default);
  header.note = header_line_["note"].text();
  return header;
}

RecordedSession ScriptFile::start(const Header& header, ByteSink sink) const {
  try {
    return {*game_, header, std::move(sink)};
  } catch (const Error& error) {
    if (header_line_.is_null()) throw;
    fail("{}: {}", header_place_, error.what());
  }
}

bool ScriptFile::act(Tick tick, const Run& /*run*/, const Events& /*last*/,
                     std::vector<Action>& actions) {
  while (coming_.empty() && has_line_) read_line();
  if (coming_.empty()) return tick < ticks_.value_or(ticks_read_);
  if (coming_.front().tick > tick) return true;
  actions = std::move(coming_.front().actions);
  coming_.pop_front();
  return true;
}

void ScriptFile::read_line() {
  parser_->read(lines_.json(), lines_.place());
  has_line_ = lines_.next();
  if (!has_line_) parser_->finish();
}

}  // namespace cairn
