// The conversation with a game's child process. Each process of ours starts a child of its own.
#pragma once

#include "harness/process/child_process.hpp"
#include "harness/process/lines.hpp"
#include "harness/process/workers.hpp"
#include "sim/core/game.hpp"
#include "sim/core/json.hpp"

namespace cairn {

class Link {
 public:
  // It is shown each line that is sent or received.
  using Listener = std::function<void(std::string_view line, bool is_reply)>;
  // Replies of one sort are much alike.
  enum class Sort { step, save, other };

  Link(Launch launch, std::string game, const WorkerOptions& workers, Listener listener = {})
      : launch_(std::move(launch)),
        game_(std::move(game)),
        workers_(workers),
        listener_(std::move(listener)) {}
  Link(const Link&) = delete;
  ~Link() { disown_if_inherited(); }

  // Starts the child if need be, and gives its reply to hello.
  const Value& greet();
  // The same, but a child that has died is replaced, and with `fresh` one that has had a run.
  void begin_run(bool fresh);
  bool shares_our_files() const { return !launch_.relay; }
  // As a crash would, with nothing flushed.
  void kill() { child_.reset(); }
  // False if the game stays when cairn hangs up.
  bool let_exit() { return child_->let_exit(); }
  void send(const Value& request) { send(request["op"].text(), to_json(request)); }
  void send(std::string_view op, std::string_view line);
  // The reply to the oldest open request, until the next of its sort. Throws Error if it is a
  // refusal, SimFailure if nonsense.
  const JsonLines& receive(Sort sort = Sort::other);
  // Whether only a save is open, which nothing has followed.
  bool awaits_a_save() const { return open_requests_ == 1 && last_op_ == "save"; }
  // Those to requests that were sent ahead, and are no longer wanted.
  void skip_replies();
  // The reply to this request, whatever was sent before.
  const Value& ask(const Value& request);

  bool lets_children_exit = false;

 private:
  void disown_if_inherited();

  Launch launch_;
  std::string game_;
  WorkerOptions workers_;
  Listener listener_;
  std::unique_ptr<ChildProcess> child_;
  pid_t owner_ = 0;
  Value greeting_;
  std::array<JsonLines, 3> replies_;  // By sort.
  std::size_t open_requests_ = 0;
  bool has_run_ = false;
  std::string last_op_;
};

}  // namespace cairn
