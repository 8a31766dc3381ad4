// The conversation with a game's child process. Each process of ours starts a child of its own.
#pragma once

#include "harness/process/child_process.hpp"
#include "harness/process/workers.hpp"
#include "sim/core/game.hpp"

namespace cairn {

class Link {
 public:
  // It is shown each line that is sent or received.
  using Listener = std::function<void(std::string_view line, bool is_reply)>;

  Link(std::string command, std::string game, const WorkerOptions& workers, Listener listener = {})
      : command_(std::move(command)),
        game_(std::move(game)),
        workers_(workers),
        listener_(std::move(listener)) {}
  Link(const Link&) = delete;
  ~Link() { disown_if_inherited(); }

  // Starts the child if need be, and gives its reply to hello.
  const Value& greet();
  // The same, but a child that has died is replaced, and with `fresh` one that has had a run.
  void begin_run(bool fresh);
  void send(const Value& request);
  // The reply to the oldest open request, until the next call. Throws Error if it is a refusal,
  // SimFailure if nonsense.
  Value& receive();
  // Skips the replies to steps that were sent ahead and are no longer wanted.
  Value ask(const Value& request);
  // The same, written over an earlier reply.
  void ask(const Value& request, Value& reply);

 private:
  void receive_into(Value& reply);
  void disown_if_inherited();

  std::string command_;
  std::string game_;
  WorkerOptions workers_;
  Listener listener_;
  std::unique_ptr<ChildProcess> child_;
  pid_t owner_ = 0;
  Value greeting_;
  Value reply_;
  std::size_t open_requests_ = 0;
  bool has_run_ = false;
  bool is_starting_ = false;
};

}  // namespace cairn
