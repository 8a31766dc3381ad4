#include "harness/cairn.hpp"
#include "harness/games/built_in.hpp"

int main(int argc, char** argv) {
  return cairn::run_command_line(argc, argv, {cairn::full_cave_kit(), cairn::full_mine_kit()});
}
