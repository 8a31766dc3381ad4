#include "games/cave/play/terminal_client.hpp"
#include "games/kits.hpp"
#include "harness/cairn.hpp"

int main(int argc, char** argv) {
  cairn::Kit cave = cairn::cave_kit();
  cave.terminal_client = cairn::cave::play_in_terminal;
  return cairn::run_command_line(argc, argv, {cave, cairn::mine_kit()});
}
