#include "harness/run/linked_calls.hpp"

#include <fmt/format.h>

#include <semaphore>
#include <thread>
#include <utility>

#include "sim/core/find.hpp"

namespace cairn {
namespace {

// No std::exception, so that a game's handlers let it pass.
struct Stopped {};

}  // namespace

// One step, from its beginning to its end.
class LinkedCalls::Flight final : public FaultPoints {
 public:
  Flight(LinkedCalls& all, std::span<const Action> its_actions, std::vector<Fault> faults,
         Events blank)
      : actions(its_actions.begin(), its_actions.end()),
        events(std::move(blank)),
        places(actions.size() + 1),
        all_(all),
        faults_(std::move(faults)) {
    events.clear();
    events.fault_points = this;
  }
  Flight(const Flight&) = delete;
  ~Flight() override {
    is_stopped = true;
    if (is_held) take_a_turn();
    if (thread_.joinable()) thread_.join();
  }

  void begin(Run& run) {
    if (find_by(faults_, &Fault::kind, FaultKind::hold) == nullptr) return play(run);
    thread_ = std::thread([this, &run] {
      play(run);
      has_paused_.release();
    });
    has_paused_.acquire();
  }

  void take_a_turn() {
    is_held = false;
    may_go_on_.release();
    has_paused_.acquire();
  }

  bool pass(std::size_t action, std::string_view file, int line, bool after) override {
    std::vector<std::string>& own = places.at(action);
    if (!after) own.push_back(fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line));
    for (const Fault& fault : faults_) {
      if (is_stopped || fault.action != action || fault.call != std::ssize(own) ||
          fault.after != after)
        continue;
      if (fault.kind == FaultKind::fail) {
        failed_action_ = action;
        throw CallFailed("cairn has failed the call at " + own.back());
      }
      (fault.kind == FaultKind::stop ? is_stopped : is_held) = true;
      if (!is_held) continue;
      has_paused_.release();
      may_go_on_.acquire();
    }
    if (is_stopped && std::uncaught_exceptions() == 0) throw Stopped();
    return !is_stopped;
  }

  bool give_way() override { return all_.release(0); }

  const std::vector<Action> actions;
  Events events;
  std::vector<std::vector<std::string>> places;
  bool is_held = false;
  bool is_stopped = false;
  std::exception_ptr error;

 private:
  void play(Run& run) {
    try {
      run.step(actions, events);
    } catch (const CallFailed&) {
      for (std::size_t index = failed_action_; index < actions.size(); ++index)
        events.reject(index, actions[index].player, "failed");
    } catch (...) {
      if (!is_stopped) error = std::current_exception();
    }
  }

  LinkedCalls& all_;
  std::vector<Fault> faults_;
  std::size_t failed_action_ = 0;
  std::binary_semaphore may_go_on_{0};
  std::binary_semaphore has_paused_{0};
  std::thread thread_;
};

LinkedCalls::LinkedCalls(const GameInfo& info) : info_(info) {}

LinkedCalls::~LinkedCalls() = default;

void LinkedCalls::abandon() { held_.clear(); }

void LinkedCalls::step(Run& run, std::span<const Action> actions, const FaultOrder& order,
                       Events& events) {
  events_ = &events;
  if (order.release) release(static_cast<std::size_t>(*order.release));
  auto flight = std::make_unique<Flight>(*this, actions, order.faults, events);
  flight->begin(run);
  if (flight->error) std::rethrow_exception(flight->error);
  events.calls = {flight->places, 0, 0, flight->is_stopped};
  if (flight->is_held) {
    held_.push_back(std::move(flight));
  } else if (!flight->is_stopped) {
    pass_on_all_but_rejections(flight->events, events);
    for (const std::uint32_t index : flight->events.rejected())
      events.reject(index, actions[index].player,
                    reason_for_rejecting(index, flight->events.list()));
  }
  events.calls.waiting = events.calls.held = std::ssize(held_);
}

bool LinkedCalls::release(std::size_t which) {
  if (which >= held_.size()) return false;
  const auto place = std::next(held_.begin(), static_cast<std::ptrdiff_t>(which));
  std::unique_ptr<Flight> flight = std::move(*place);
  held_.erase(place);
  flight->take_a_turn();
  if (flight->error) std::rethrow_exception(flight->error);
  if (flight->is_held) {
    held_.push_back(std::move(flight));
    return true;
  }
  pass_on_all_but_rejections(flight->events, *events_);
  for (const std::uint32_t index : flight->events.rejected()) {
    const Action& action = flight->actions[index];
    events_->reject_later(action.player, info_.verbs[action.verb].name,
                          reason_for_rejecting(index, flight->events.list()));
  }
  return true;
}

void pass_on_all_but_rejections(const Events& from, Events& to) {
  for (const Event& event : from.list()) {
    if (event.loot) {
      to.loot(event.kind, event.fields.members());
    } else if (event.kind != "reject") {
      to.note(event.kind, [&] { return event.fields; });
    }
  }
  for (const LedgerEntry& entry : from.ledger()) to.enter_unpacked(entry);
}

std::string reason_for_rejecting(std::size_t index, std::span<const Event> events) {
  for (const Event& event : events) {
    if (event.kind == "reject" && event.fields["index"] == Value(index))
      return event.fields["reason"].text();
  }
  return "";
}

}  // namespace cairn
