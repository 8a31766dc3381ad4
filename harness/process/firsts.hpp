// When each thing was first reached, by any worker: a verb, a kind of goods, a line of code. A
// worker notes it at once in a file that all share, so its time is true and a crash does not lose
// it.
#pragma once

#include <kj/io.h>

#include <map>

#include "harness/process/workers.hpp"

namespace cairn {

class Firsts {
 public:
  struct When {
    double seconds = 0;
    std::int64_t run = 0;  // From 1.
  };
  using Names = std::map<std::string, When, std::less<>>;

  // While it exists, `note` writes to it, here and in the workers to come.
  Firsts();
  Firsts(const Firsts&) = delete;
  ~Firsts();

  static void note(std::string_view what, std::string_view name);
  static bool are_wanted();
  // That this process is at, from 0.
  static void set_run(std::int64_t run);

  // Reads what workers have noted, which those that are forked later then need not.
  void catch_up();
  const std::map<std::string, Names, std::less<>>& by_what() const { return known_; }
  double elapsed_s() const { return clock_.elapsed_s(); }

 private:
  kj::AutoCloseFd file_;
  off_t read_bytes_ = 0;
  Deadline clock_{0};
  std::int64_t run_ = 0;
  std::map<std::string, Names, std::less<>> known_;
};

// Lines of code, each named PATH:LINE. These are also the keys of a reply that tell them.
constexpr std::string_view ran_key = "ran";
constexpr std::string_view ran_rejected_key = "ran_rejected";
void each_line_that_ran(
    const Value& reply,
    const std::function<void(std::string_view key, const std::string& name)>& take);

// Without their folders, so that a campaign is the same in any.
std::vector<std::uint64_t> hashes_of_the_lines_in(const Value& reply);

}  // namespace cairn
