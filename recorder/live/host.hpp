// A live run apart from the network: it takes players' actions, plays and logs each tick, and says
// what each player is to be told. The order in which actions are taken is the order in the log.
#pragma once

#include "recorder/driver.hpp"
#include "recorder/live/wire.hpp"
#include "recorder/log/live_log.hpp"

namespace cairn {

class Host {
 public:
  static constexpr std::uint32_t most_players = 255;

  using PlayTick = std::function<void(std::span<const Action>)>;

  // `play` moves the driver on by a tick. Throws Error if the game cannot be hosted, or the log not
  // begun.
  Host(const Driver& driver, PlayTick play, const Header& header, const std::string& path,
       Overwrite overwrite, LiveLog::ErrorSink on_error);

  // These take effect in the next tick. The first two throw Error, to be told to the client.
  wire::Welcome admit();
  void submit(std::uint32_t player, const wire::Act& act);
  void dismiss(std::uint32_t player);

  // When it returns, the tick is in the log, and may be told to clients.
  void play_tick();
  wire::Update update_for(std::uint32_t player);
  bool is_playing(std::uint32_t player) const { return pictures_.contains(player); }

  bool finished() const { return driver_.run().finished() || ended_; }
  Tick ticks() const { return driver_.ticks(); }
  std::uint32_t players_admitted() const { return admitted_; }
  // False if the log could not be written in full.
  bool seal(const std::string& reason);

 private:
  void queue(std::uint32_t player, const std::string& verb, Object args = {});

  Header header_;
  const GameInfo& info_;
  const Driver& driver_;
  PlayTick play_;
  LiveLog log_;
  TickRecord next_;
  std::uint32_t admitted_ = 0;
  bool ended_ = false;
  std::map<std::uint32_t, Value> pictures_;  // What each who is still playing was last told.
};

}  // namespace cairn
