// The conversation with a game's child process. Each process of ours starts a child of its own.
#pragma once

#include "harness/remote/child_process.hpp"
#include "sim/core/game.hpp"

namespace cairn {

class Link {
 public:
  Link(std::string command, std::string game)
      : command_(std::move(command)), game_(std::move(game)) {}
  Link(const Link&) = delete;
  ~Link() { disown_if_inherited(); }

  // Starts the child if need be, and gives its reply to hello.
  const Value& greet();
  void send(const Value& request);
  // The reply to the oldest open request. Throws Error if it is a refusal, SimFailure if nonsense.
  Value receive();
  // Skips the replies to steps that were sent ahead and are no longer wanted.
  Value ask(const Value& request);

 private:
  void disown_if_inherited();

  std::string command_;
  std::string game_;
  std::unique_ptr<ChildProcess> child_;
  pid_t owner_ = 0;
  Value greeting_;
  std::size_t open_requests_ = 0;
};

}  // namespace cairn
