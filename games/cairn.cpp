// What a program that links cairn gets: the harness, with the cave's format registered.
#include "harness/cairn.hpp"
#include "games/cave/format/format.hpp"

namespace cairn {

namespace {

Kits with_a_format(Kits kits) {
  for (Kit& kit : kits) {
    if (kit.format == nullptr) kit.format = &cave::loot_format();
  }
  return kits;
}

}  // namespace

int run_command_line(int argc, char** argv, const Kits& kits) {
  return run_commands(argc, argv, with_a_format(kits));
}

std::vector<LogVerdict> verify_logs(const Kits& kits, const std::string& path) {
  return verify_corpus(with_a_format(kits), path);
}

}  // namespace cairn
