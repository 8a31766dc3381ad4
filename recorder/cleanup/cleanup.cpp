#include "recorder/cleanup/cleanup.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <utility>

#include <chrono>
#include "recorder/cleanup/orphans.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

struct Slot {
  std::atomic<pid_t> owner{0};  // A forked worker inherits the slots, but not the duties.
  std::string path;             // That of a folder ends in a slash.
  pid_t process = 0;            // Negative for a group.
};

constexpr std::size_t no_slot = 1'024;
std::array<Slot, no_slot> slots;
std::array<struct sigaction, NSIG> earlier_actions;

constexpr std::array interrupting_signals{SIGINT, SIGTERM};
std::array<struct sigaction, interrupting_signals.size()> actions_before_interruption;
std::atomic<bool> interruptible = false;
std::atomic<bool> interrupted = false;

std::atomic<std::chrono::steady_clock::time_point> interrupted_at;

void note_interruption(int signal) {
  const auto now = std::chrono::steady_clock::now();
  if (!interrupted.exchange(true)) interrupted_at = now;
  if (now - interrupted_at.load() < std::chrono::seconds(1)) return;
  Interruption::end();
  raise(signal);
}

std::size_t claim(const std::string& path, pid_t process) {
  static std::mutex claiming;
  const std::lock_guard lock(claiming);
  const pid_t self = getpid();
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].owner == self) continue;
    slots[i].path = path;
    slots[i].process = process;
    slots[i].owner = self;
    return i;
  }
  fail("too many files and processes at once");
}

// Walking a tree allocates, which a signal handler may not.
void remove_tree(const char* path) {
  if (rmdir(path) == 0) return;
  const pid_t remover = _Fork();
  if (remover == 0) {
    execl("/bin/rm", "rm", "-rf", "--", path, nullptr);
    _exit(1);
  }
  waitpid(remover, nullptr, 0);
}

void clean_up_and_die(int signal) {
  SignalCleanup::do_all();
  sigaction(signal, &earlier_actions[static_cast<std::size_t>(signal)], nullptr);
  raise(signal);
}

}  // namespace

SignalCleanup SignalCleanup::remove_file(const std::string& path) {
  return SignalCleanup(claim(path, 0));
}
SignalCleanup SignalCleanup::remove_folder(const std::string& path) {
  return SignalCleanup(claim(path + '/', 0));
}
SignalCleanup SignalCleanup::stop_process(pid_t process) {
  return SignalCleanup(claim("", process));
}
SignalCleanup SignalCleanup::kill_group(pid_t group) { return SignalCleanup(claim("", -group)); }

void SignalCleanup::do_all() {
  const pid_t self = getpid();
  for (const Slot& slot : slots) {
    if (slot.owner != self) continue;
    if (slot.process == 0) {
      unlink(slot.path.c_str());
    } else if (kill(slot.process, slot.process < 0 ? SIGKILL : SIGTERM) == 0) {
      while (waitpid(slot.process, nullptr, 0) > 0) continue;
    }
  }
  kill_orphans();
  // Last, when nobody writes there any more.
  for (const Slot& slot : slots) {
    if (slot.owner == self && slot.path.ends_with('/')) remove_tree(slot.path.c_str());
  }
}

SignalCleanup::SignalCleanup(SignalCleanup&& other) noexcept
    : slot_(std::exchange(other.slot_, no_slot)) {}

SignalCleanup::~SignalCleanup() {
  if (slot_ != no_slot) slots[slot_].owner = 0;
}

void install_signal_cleanup() {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then a write error, like a full disk.
  std::signal(SIGCHLD, SIG_DFL);  // While it is ignored, no child can be waited for.
  struct sigaction action {};
  action.sa_handler = clean_up_and_die;
  sigfillset(&action.sa_mask);
  for (const int signal :
       {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction& earlier = earlier_actions.at(static_cast<std::size_t>(signal));
    sigaction(signal, nullptr, &earlier);
    if (earlier.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

Interruption::Interruption() {
  struct sigaction action {};
  action.sa_handler = note_interruption;
  sigfillset(&action.sa_mask);
  interrupted = false;
  interruptible = true;
  for (std::size_t i = 0; i < interrupting_signals.size(); ++i) {
    sigaction(interrupting_signals[i], &action, &actions_before_interruption[i]);
  }
}

bool Interruption::asked() { return interrupted; }

void Interruption::end() {
  if (!interruptible.exchange(false)) return;
  interrupted = false;
  for (std::size_t i = 0; i < interrupting_signals.size(); ++i) {
    sigaction(interrupting_signals[i], &actions_before_interruption[i], nullptr);
  }
}

}  // namespace cairn
