#include "recorder/live/host.hpp"

#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

const GameInfo& hostable(const GameInfo& info) {
  if (!info.hosting || info.tick_ns == 0) {
    fail("the game {} cannot be hosted: it needs a tick length and verbs to join, leave and end",
         quote(info.game));
  }
  for (const std::string& verb : {info.hosting->join, info.hosting->leave, info.hosting->end}) {
    if (find_by(info.verbs, &Verb::name, verb) == nullptr)
      fail("the game cannot be hosted: it has no verb {}", quote(verb));
  }
  return info;
}

}  // namespace

Host::Host(const Driver& driver, PlayTick play, const Header& header, const std::string& path,
           Overwrite overwrite, LiveLog::ErrorSink on_error)
    : header_(header),
      info_(hostable(header_.info)),
      driver_(driver),
      play_(std::move(play)),
      log_(path, overwrite, header, std::move(on_error)) {}

wire::Welcome Host::admit() {
  if (admitted_ == most_players) fail("the run is full: {} players have joined", most_players);
  if (finished()) fail("the run is over");
  queue(++admitted_, info_.hosting->join);
  pictures_[admitted_] = Object{};
  return {admitted_,
          header_.run,
          {.game = info_.game,
           .rules = info_.rules,
           .tick_ns = info_.tick_ns,
           .verbs = info_.verbs,
           .view = info_.view}};
}

void Host::submit(std::uint32_t player, const wire::Act& act) {
  if (act.verb == info_.hosting->join || act.verb == info_.hosting->end)
    fail("only the server may {}", quote(act.verb));
  const Verb* verb = find_by(info_.verbs, &Verb::name, act.verb);
  if (verb == nullptr)
    fail("{}", unknown_name("verb", act.verb, names_in(info_.verbs, &Verb::name)));
  for (const Member& arg : act.args) {
    if (find_by(verb->args, &Argument::name, arg.key) == nullptr)
      fail("{} has no argument {}", verb->name, quote(arg.key));
    if (!is_utf8(arg.value.text())) fail("the argument {} is not UTF-8 text", quote(arg.key));
  }
  if (is_playing(player)) queue(player, act.verb, act.args);
}

void Host::dismiss(std::uint32_t player) {
  if (pictures_.erase(player) > 0) queue(player, info_.hosting->leave);
}

void Host::queue(std::uint32_t player, const std::string& verb, Object args) {
  args.insert(args.begin(), {{"player", player}, {"do", verb}});
  const Value action = std::move(args);
  next_.actions.push_back(read_action(Node(action, "an action"), info_.verbs));
}

void Host::play_tick() {
  ended_ = admitted_ > 0 && pictures_.empty();
  if (ended_) queue(0, info_.hosting->end);
  next_.tick = driver_.ticks();
  log_.write_ahead(next_);
  play_(next_.actions);
  driver_.answer(next_, header_);
  log_.append(next_);
  log_.flush();
  next_.actions.clear();
}

wire::Update Host::update_for(std::uint32_t player) {
  Value picture = driver_.observe(player);
  wire::Update update{driver_.ticks() - 1};
  Value& known = pictures_.at(player);
  for (const Member& part : picture.members()) {
    const Value* before = known.find(part.key);
    if (before == nullptr || *before != part.value) update.changed.push_back(part);
  }
  known = std::move(picture);
  if (known["over"].flag()) pictures_.erase(player);
  return update;
}

bool Host::seal(const std::string& reason) {
  log_.finish(reason);
  log_.compact(driver_.hash(), driver_.keyframe());
  return !log_.failed();
}

}  // namespace cairn
