#include "harness/process/relay.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <list>

#include "recorder/io/files.hpp"
#include "recorder/io/pipe.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr int relay_look_ms = 50;

std::string_view own_token() {
  const char* const token = std::getenv("CAIRN_TOKEN");
  return token != nullptr ? token : "";
}

struct Peer {
  // Takes in what has come, and shows each whole line. False at the end.
  bool read_lines(const std::function<void(std::string_view)>& take) {
    const std::size_t searched = received.size();
    if (!can_read(line, 0)) return true;
    if (!read_some(line, received) || received.size() > 2 * limits::line_bytes) return false;
    std::size_t begin = 0;
    for (std::size_t end = received.find('\n', searched); end != std::string::npos;
         end = received.find('\n', begin = end + 1))
      take(std::string_view(received).substr(begin, end + 1 - begin));
    received.erase(0, begin);
    return true;
  }

  pollfd wanted() const {
    return {line.get(), static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0};
  }

  kj::AutoCloseFd line{};
  std::string received{};
  std::string unsent{};
};

// The next that connects within this time, and has the token if there is one.
std::optional<Peer> admit_a_game(int listener, int wait_ms, double timeout_s) {
  if (!can_read(listener, wait_ms)) return std::nullopt;
  Peer game{accept_line(listener)};
  if (game.line.get() < 0) return std::nullopt;
  if (own_token().empty()) return game;
  game.unsent = "{\"op\":\"hello\",\"protocol\":1}\n";
  write_some(game.line, game.unsent);
  std::optional<Value> greeting;
  const auto hear = [&](std::string_view line) {
    Problems not_json;
    if (looks_like_a_reply(line)) greeting = parse_json(line, "", not_json).value_or(Value());
  };
  for (const Deadline patience(timeout_s); !greeting && !patience.passed();) {
    if (can_read(game.line, relay_look_ms) && !game.read_lines(hear)) break;
  }
  if (greeting && knows_the_token(*greeting)) return game;
  std::fputs("cairn: a caller was turned away: it does not have the token in CAIRN_TOKEN\n",
             stderr);
  return std::nullopt;
}

class Switchboard {
 public:
  Switchboard(Peer game, int games_door, int workers_door, double timeout_s)
      : game_(std::move(game)),
        games_door_(games_door),
        workers_door_(workers_door),
        timeout_s_(timeout_s) {}

  void take_a_turn() {
    if (!game_) return await_the_game();
    std::vector<pollfd> wanted{{workers_door_, POLLIN, 0}, game_->wanted()};
    for (const Peer& worker : workers_) wanted.push_back(worker.wanted());
    poll(wanted.data(), wanted.size(), relay_look_ms);
    if (wanted.front().revents != 0) admit_a_worker();
    workers_.remove_if([&](Peer& worker) { return !pass_on_requests(worker); });
    write_some(game_->line, game_->unsent);
    const bool is_there = game_->read_lines([&](std::string_view line) { pass_on_reply(line); });
    for (Peer& worker : workers_) write_some(worker.line, worker.unsent);
    // A worker that found the game hanging has gone, and the next must not wait behind it.
    if (askers_.empty() || askers_.front() != nullptr) patience_ = Deadline(timeout_s_);
    if (is_there && !patience_.passed()) return;
    game_.reset();
    workers_.clear();
    askers_.clear();
    patience_ = Deadline(timeout_s_);
  }

 private:
  void await_the_game() {
    game_ = admit_a_game(games_door_, relay_look_ms, timeout_s_);
    while (!game_ && patience_.passed() && accept_line(workers_door_).get() >= 0) continue;
  }

  void admit_a_worker() {
    Peer worker{accept_line(workers_door_)};
    if (is_our_own(worker.line)) workers_.push_back(std::move(worker));
  }

  bool pass_on_requests(Peer& worker) {
    const bool is_there = worker.read_lines([&](std::string_view line) {
      game_->unsent += line;
      askers_.push_back(&worker);
    });
    if (!is_there) std::ranges::replace(askers_, &worker, nullptr);
    return is_there;
  }

  void pass_on_reply(std::string_view line) {
    if (askers_.empty() || !looks_like_a_reply(line)) return;
    if (askers_.front() != nullptr) askers_.front()->unsent += line;
    askers_.pop_front();
    patience_ = Deadline(timeout_s_);
  }

  std::optional<Peer> game_;
  int games_door_;
  int workers_door_;
  double timeout_s_;
  std::list<Peer> workers_;
  std::deque<Peer*> askers_;  // One for each open request, and null for a worker that has gone.
  Deadline patience_{timeout_s_};
};

}  // namespace

Relay::Relay(const Address& address, const WorkerOptions& workers,
             const std::function<void(const Address&)>& tell) {
  const kj::AutoCloseFd games_door = listen_on(address);
  if (games_door.get() < 0) fail_system(to_text(address), "listen");
  tell(address_of(games_door));
  std::optional<Peer> game;
  for (const Deadline patience(workers.start_timeout_s); !game;) {
    if (patience.passed())
      fail("no game connected to {} in {} s; see --start-timeout", to_text(address_of(games_door)),
           workers.start_timeout_s);
    game = admit_a_game(games_door, relay_look_ms, workers.timeout_s);
  }
  std::fflush(stdout);
  process_ = fork();
  if (process_ < 0) fail_system("the relay", "start");
  if (process_ > 0) {
    cleanup_.emplace(SignalCleanup::stop_process(process_));
    return;
  }
  Interruption::end();
  setpgid(0, 0);  // Findings are still shrunk after Ctrl-C.
  std::signal(SIGTTOU, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (Switchboard board(std::move(*game), games_door, workers_door_, workers.timeout_s);;)
    board.take_a_turn();
}

Relay::~Relay() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool looks_like_a_reply(std::string_view line) {
  line = trim(without_bom(line));
  if (!line.starts_with('{')) return false;
  line = trim(line.substr(1));
  return line.starts_with('"') || line == "}";
}

bool knows_the_token(const Value& greeting) {
  // Hashes, so that the time of the comparison tells nothing.
  return own_token().empty() || (hash_bytes(greeting["token"].text()) == hash_bytes(own_token()) &&
                                 greeting["token"].text() == own_token());
}

}  // namespace cairn
